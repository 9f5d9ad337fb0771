name: generation

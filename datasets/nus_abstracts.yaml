description: Titles and abstracts of the NUS papers
task: keyphrases
language: en
reader: generation.cased
splits: {test: 211}
labelled_by: Authors and readers
terms: Not stated; a third party's copy
source: https://github.com/smolPixel/French-keyphrase-generation
notes:
  - nus_abstracts has only titles and abstracts, with the gold of the whole papers. Its scores are not comparable with those on nus or nus_gen.
bibtex: |
  @inproceedings{nguyen2007keyphrase,
    author = {Nguyen, Thuy Dung and Kan, Min-Yen},
    title = {Keyphrase Extraction in Scientific Publications},
    booktitle = {Proceedings of ICADL},
    pages = {317--326},
    year = {2007},
  }
files:
  smolPixel/French-keyphrase-generation/1c2baadb389eb2168b437337dd2da7f20ec08a93:
    data/NUS/nus_test.src: 73b4dc80de17f2d93a84896023068aa95b5ff56e275affb3f599718a06d0d297
    data/NUS/nus_test.tgt: 3cc35327d6b23a201795991599ddae1d3ee7cf6fcb70af89ea8cb51f61ef333f

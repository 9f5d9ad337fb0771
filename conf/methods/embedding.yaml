defaults: [embedrank, keybert]

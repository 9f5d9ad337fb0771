description: French Wikinews articles
task: keyphrases
language: fr
reader: news.wikinews
splits: {test: 100}
labelled_by: Students
terms: Repository Apache-2.0
source: https://github.com/boudinfl/wikinews-2013-pre
bibtex: |
  @inproceedings{bougouin2013,
    author = {Bougouin, Adrien and Boudin, Florian and Daille, B{\'e}atrice},
    title = {{TopicRank}: Graph-Based Topic Ranking for Keyphrase Extraction},
    booktitle = {Proceedings of IJCNLP},
    pages = {543--551},
    year = {2013},
  }
files:
  boudinfl/wikinews-2013-pre/8ab885018297334ddaa869bbed38bd77cd0276b4:
    references/test.reader.json: 9b65c9ab207358ed95eec35e016a876307efe60548ccbe4ed27529cf3747981f
    src/WikinewsKeyphraseCorpus-master.zip: 874ae2679725aba609e22c9906f26286db743dea7893deaa08bd18b54dd8a74b

description: Abstracts of ACM papers in computing
task: keyphrases
language: en
reader: generation.cased
splits: {test: 460}
labelled_by: Authors
terms: Not stated; a third party's copy
source: https://github.com/smolPixel/French-keyphrase-generation
notes:
  - krapivin has the titles and abstracts of 460 of the collection's 2,304 papers. Its scores are not comparable with those on whole papers, or on the 400 of krapivin_gen.
bibtex: |
  @techreport{krapivin2009large,
    author = {Krapivin, Mikalai and Autaeu, Aliaksandr and Marchese, Maurizio},
    title = {Large Dataset for Keyphrases Extraction},
    institution = {University of Trento},
    number = {DISI-09-055},
    year = {2009},
  }
files:
  smolPixel/French-keyphrase-generation/1c2baadb389eb2168b437337dd2da7f20ec08a93:
    data/krapivin/krapivin_test.src: 14c1f609fb4294ba68523f09a80e95b106639a7043e1c000087d8b3cda502c85
    data/krapivin/krapivin_test.tgt: 13965cf26e4e69de400312cccaf1825c76daed7f37d09f764055ef7a7888fc80

# Figures from papers, times 100. One is shown only beside scores of the same data set, split, gold,
# number of documents, metric and signature.
- source: Gallina, Boudin and Daille (2020), with CoreNLP's tags
  bibtex: |
    @inproceedings{gallina2020large,
      author = {Gallina, Ygor and Boudin, Florian and Daille, B{\'e}atrice},
      title = {Large-Scale Evaluation of Keyphrase Extraction Models},
      booktitle = {Proceedings of JCDL},
      year = {2020},
    }
  columns:
    - {dataset: inspec, split: test, gold: uncontrolled, documents: 500, metric: F1@10,
       signature: &standard "lang:en|stem:porter|match:exact|prec:returned|avg:documents|gold:all|nogold:skip"}
    - {dataset: duc2001, split: test, gold: null, documents: 308, metric: F1@10, signature: *standard}
    - {dataset: www, split: test, gold: null, documents: 1330, metric: F1@10, signature: *standard}
    - {dataset: kpcrowd, split: test, gold: null, documents: 50, metric: F1@10, signature: *standard}
  systems:
    FirstPhrases: ["29.3", "24.6", "10.2", "17.1"]
    TF-IDF: ["36.5", "23.3", "9.3", "16.9"]
    TextRank: ["35.8", "21.5", "8.4", "7.1"]
    PositionRank: ["34.2", "28.6", "11.6", "13.4"]
    MultipartiteRank: ["30.5", "25.6", "10.8", "18.2"]
    EmbedRank: ["35.6", "29.5", "10.7", "12.4"]
    KEA: ["34.5", "26.5", "11.0", "17.3"]
    CopyRNN: ["28.2", "12.7", "22.2", "15.5"]

- source: Kong et al. (2023), with T5-base  # their DUC-2001 has 307 documents, and ours 308
  bibtex: |
    @inproceedings{kong2023,
      author = {Kong, Aobo and Zhao, Shiwan and Chen, Hao and Li, Qicheng and Qin, Yong and Sun, Ruiqi and Bai, Xiaoyan},
      title = {{PromptRank}: Unsupervised Keyphrase Extraction Using Prompt},
      booktitle = {Proceedings of ACL},
      pages = {9788--9801},
      year = {2023},
    }
  columns:
    - {dataset: inspec, split: test, gold: uncontrolled, documents: 500, metric: F1@5,
       signature: &pooled "lang:en|stem:porter|match:exact|prec:returned|avg:pooled|gold:all|nogold:skip"}
    - {dataset: inspec, split: test, gold: uncontrolled, documents: 500, metric: F1@10, signature: *pooled}
    - {dataset: inspec, split: test, gold: uncontrolled, documents: 500, metric: F1@15, signature: *pooled}
  systems:
    PromptRank: ["31.73", "37.88", "38.17"]

- source: Chan et al. (2019)  # as KeyBART's model card quotes them
  bibtex: |
    @inproceedings{chan2019neural,
      author = {Chan, Hou Pong and Chen, Wang and Wang, Lu and King, Irwin},
      title = {Neural Keyphrase Generation via Reinforcement Learning with Adaptive Rewards},
      booktitle = {Proceedings of ACL},
      year = {2019},
    }
  columns: &generation
    - {dataset: inspec_gen, split: test, gold: null, documents: 500, metric: present-F1@5,
       signature: &present "lang:en|tok:generation|stem:porter|match:exact|prec:k|avg:f-of-means|first:200|gold:present|pred:present|nogold:zero"}
    - {dataset: inspec_gen, split: test, gold: null, documents: 500, metric: present-F1@M, signature: *present}
    - {dataset: inspec_gen, split: test, gold: null, documents: 500, metric: absent-F1@5,
       signature: &absent "lang:en|tok:generation|stem:porter|match:exact|prec:k|avg:f-of-means|first:200|gold:absent|pred:absent|nogold:zero"}
    - {dataset: inspec_gen, split: test, gold: null, documents: 500, metric: absent-F1@M, signature: *absent}
    - {dataset: nus_gen, split: test, gold: null, documents: 211, metric: present-F1@5, signature: *present}
    - {dataset: nus_gen, split: test, gold: null, documents: 211, metric: present-F1@M, signature: *present}
    - {dataset: nus_gen, split: test, gold: null, documents: 211, metric: absent-F1@5, signature: *absent}
    - {dataset: nus_gen, split: test, gold: null, documents: 211, metric: absent-F1@M, signature: *absent}
    - {dataset: krapivin_gen, split: test, gold: null, documents: 400, metric: present-F1@5, signature: *present}
    - {dataset: krapivin_gen, split: test, gold: null, documents: 400, metric: present-F1@M, signature: *present}
    - {dataset: krapivin_gen, split: test, gold: null, documents: 400, metric: absent-F1@5, signature: *absent}
    - {dataset: krapivin_gen, split: test, gold: null, documents: 400, metric: absent-F1@M, signature: *absent}
    - {dataset: semeval_gen, split: test, gold: null, documents: 100, metric: present-F1@5,
       signature: &present_stemmed "lang:en|tok:generation|stem:porter|goldstem:porter|match:exact|prec:k|avg:f-of-means|first:200|gold:present|pred:present|nogold:zero"}
    - {dataset: semeval_gen, split: test, gold: null, documents: 100, metric: present-F1@M, signature: *present_stemmed}
    - {dataset: semeval_gen, split: test, gold: null, documents: 100, metric: absent-F1@5,
       signature: &absent_stemmed "lang:en|tok:generation|stem:porter|goldstem:porter|match:exact|prec:k|avg:f-of-means|first:200|gold:absent|pred:absent|nogold:zero"}
    - {dataset: semeval_gen, split: test, gold: null, documents: 100, metric: absent-F1@M, signature: *absent_stemmed}
  systems:
    catSeq: [
      "22.5", "26.2", "0.4", "0.8",
      "32.3", "39.7", "1.6", "2.8",
      "26.9", "35.4", "1.8", "3.6",
      "24.2", "28.3", "1.6", "2.8",
    ]
    catSeqTG-2RF1: [
      "25.3", "30.1", "1.2", "2.1",
      "37.5", "43.3", "1.9", "3.1",
      "30.0", "36.9", "3.0", "5.3",
      "28.7", "32.9", "2.1", "3.0",
    ]

- source: KeyBART's model card (Kulkarni et al., 2022)
  bibtex: |
    @inproceedings{kulkarni2022,
      author = {Kulkarni, Mayank and Mahata, Debanjan and Arora, Ravneet and Bhowmik, Rajarshi},
      title = {Learning Rich Representation of Keyphrases from Text},
      booktitle = {Findings of NAACL},
      year = {2022},
    }
  columns: *generation
  systems:
    BART: [
      "23.59", "28.46", "1.08", "1.96",
      "35.00", "42.65", "1.80", "2.75",
      "26.91", "35.37", "2.59", "4.91",
      "26.72", "31.91", "1.34", "1.75",
    ]
    KeyBART: [
      "24.49", "29.69", "0.95", "1.81",
      "34.77", "43.57", "1.23", "1.90",
      "29.24", "38.62", "3.09", "6.08",
      "27.47", "33.54", "1.96", "2.65",
    ]

- source: the summaries of Hong et al. (2014), scored by ROUGE-1.5.5
  bibtex: |
    @inproceedings{hong2014repository,
      author = {Hong, Kai and Conroy, John and Favre, Benoit and Kulesza, Alex and Lin, Hui and Nenkova, Ani},
      title = {A Repository of State of the Art and Competitive Baseline Summaries for Generic News Summarization},
      booktitle = {Proceedings of LREC},
      year = {2014},
    }
  columns:
    - {dataset: duc2004, split: test, gold: null, documents: 50, metric: ROUGE-1-R,
       signature: &duc "lang:en|tok:rouge155|stem:rouge155|stop:none|refs:pooled|sent:lines|limit:100w|budget:100w"}
    - {dataset: duc2004, split: test, gold: null, documents: 50, metric: ROUGE-2-R, signature: *duc}
    - {dataset: duc2004, split: test, gold: null, documents: 50, metric: ROUGE-4-R, signature: *duc}
  systems:
    LexRank: ["35.96", "7.48", "0.82"]
    Centroid: ["36.40", "7.97", "1.21"]
    FreqSum: ["35.29", "8.10", "0.99"]
    TsSum: ["35.89", "8.14", "1.03"]
    GreedyKL: ["37.99", "8.54", "1.26"]
    CLASSY04: ["37.66", "8.98", "1.51"]
    CLASSY11: ["37.20", "9.20", "1.48"]
    Submodular: ["39.18", "9.34", "1.39"]
    DPP: ["39.81", "9.62", "1.57"]
    RegSum: ["38.57", "9.75", "1.61"]
    OCCAMS_V: ["38.49", "9.75", "1.32"]
    ICSISumm: ["38.42", "9.80", "1.73"]

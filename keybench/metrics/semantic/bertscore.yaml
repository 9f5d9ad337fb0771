# The choices and measurements of BERTScore's authors, as published with bert-score 0.3.13 (MIT licence).
models:
  en: FacebookAI/roberta-large
  zh: google-bert/bert-base-chinese
  tr: dbmdz/bert-base-turkish-cased
  other: google-bert/bert-base-multilingual-cased
layers:
  roberta-large: 17
  roberta-base: 10
  roberta-large-mnli: 19
  distilroberta-base: 5
  bert-base-uncased: 9
  bert-large-uncased: 18
  distilbert-base-uncased: 5
  bert-base-multilingual-cased: 9
  distilbert-base-multilingual-cased: 5
  bert-base-chinese: 8
  bert-base-turkish-cased: 10
  xlm-roberta-base: 9
  xlm-roberta-large: 17
  deberta-xlarge-mnli: 40
  deberta-large-mnli: 18
  deberta-base-mnli: 9
  scibert_scivocab_uncased: 8
  bart-base: 6
  bart-large: 10
  bart-large-cnn: 10
  bart-large-mnli: 11
  t5-small: 6
  t5-base: 11
# The mean P, R and F of unrelated sentences at that layer, by language.
baselines:
  roberta-large:
    en: [0.83150584, 0.8314941, 0.83122575]
  roberta-base:
    en: [0.8146725, 0.8146619, 0.814463]
  roberta-large-mnli:
    en: [0.6901594, 0.69018, 0.6896288]
  distilroberta-base:
    en: [0.84732, 0.84759504, 0.8473319]
  bert-base-uncased:
    en: [0.35375935, 0.3537393, 0.35219112]
  bert-large-uncased:
    en: [0.4278576, 0.42786714, 0.42646673]
  distilbert-base-uncased:
    en: [0.6666034, 0.66660464, 0.66620487]
  bert-base-multilingual-cased:
    cs: [0.6044539, 0.6045382, 0.604006]
    de: [0.61532813, 0.61528224, 0.6147353]
    en: [0.6320527, 0.6320019, 0.63146895]
    es: [0.63474494, 0.6346978, 0.6342529]
    et: [0.61113626, 0.6111767, 0.6106605]
    fi: [0.6112424, 0.6111909, 0.6107369]
    fr: [0.62573117, 0.62573653, 0.6252499]
    it: [0.62051994, 0.6205607, 0.62006223]
    lv: [0.61489826, 0.6149375, 0.614489]
    pt: [0.6314677, 0.6314837, 0.63099706]
    zh: [0.62840384, 0.62833464, 0.62803453]
  distilbert-base-multilingual-cased:
    en: [0.8164157, 0.81645757, 0.81623197]
  bert-base-chinese:
    zh: [0.54804957, 0.5480091, 0.54755783]
  xlm-roberta-base:
    cs: [0.801281, 0.80129445, 0.8010951]
    de: [0.8099519, 0.80989397, 0.809723]
    en: [0.81658614, 0.8165717, 0.81639785]
    es: [0.8234212, 0.823385, 0.8232284]
    et: [0.80481553, 0.8047997, 0.8046123]
    fi: [0.8022079, 0.8021703, 0.8020057]
    fr: [0.8198895, 0.81987315, 0.81971085]
    it: [0.8156109, 0.8155815, 0.81542325]
    lv: [0.8134348, 0.81347644, 0.81327385]
    pt: [0.81777656, 0.8177529, 0.8175885]
    zh: [0.82988167, 0.8298588, 0.82975745]
  xlm-roberta-large:
    cs: [0.8253589, 0.825372, 0.8250096]
    de: [0.83927697, 0.83923465, 0.83889884]
    en: [0.85291016, 0.8529066, 0.8525485]
    es: [0.84482056, 0.8447689, 0.8445116]
    et: [0.83149856, 0.83155996, 0.83119583]
    fi: [0.8365054, 0.8364763, 0.8361323]
    fr: [0.8420401, 0.84204596, 0.84175515]
    it: [0.8352246, 0.83529, 0.8349814]
    lv: [0.83968145, 0.83974457, 0.8394039]
    pt: [0.83966845, 0.8396195, 0.8393744]
  deberta-xlarge-mnli:
    en: [0.5169066, 0.5170288, 0.5150192]
  deberta-large-mnli:
    en: [0.45358238, 0.45362508, 0.45173016]
  deberta-base-mnli:
    en: [0.53045946, 0.5304829, 0.52866036]
  scibert_scivocab_uncased:
    en: [0.5335945, 0.5336341, 0.5322364]

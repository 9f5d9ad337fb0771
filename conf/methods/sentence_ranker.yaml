# @package methods.sentence_ranker
_target_: keybench.methods.neural.sentence_ranker.FineTunedSentenceRanker

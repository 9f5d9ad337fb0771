# @package methods.span_ranker
_target_: keybench.methods.neural.span_ranker.SpanRanker

# @package methods.ranksvm
_target_: keybench.methods.keyphrase.ranksvm.RankSvm

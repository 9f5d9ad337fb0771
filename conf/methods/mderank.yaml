# @package methods.mderank
_target_: keybench.methods.keyphrase.mderank.MdeRank

# @package methods.promptrank
_target_: keybench.methods.keyphrase.promptrank.PromptRank

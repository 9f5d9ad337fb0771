# @package methods.keybert
_target_: keybench.methods.keyphrase.keybert.KeyBert

# @package methods.kea
_target_: keybench.methods.keyphrase.kea.Kea

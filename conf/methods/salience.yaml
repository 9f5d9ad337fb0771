# @package methods.salience
_target_: keybench.methods.keyphrase.salience.Salience

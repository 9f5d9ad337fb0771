# @package methods.pretrained
_target_:
  - keybench.methods.neural.pretrained.Pretrained
  - keybench.methods.neural.pretrained.PretrainedKeyphrases

# @package methods.lambdamart
_target_: keybench.methods.keyphrase.lambdamart.LambdaMart

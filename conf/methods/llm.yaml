# @package methods.llm
_target_: keybench.methods.llm.method.Llm

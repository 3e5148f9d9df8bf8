// PyTorch's rules for the flag `requires_grad`, and for the strides of results.
#include "interp/tensor/autograd.h"
#include "interp/tensor/history.h"
#include "src/frameworks/torch/dialect.h"

bool torch_may_set_flag(const Tensor *tensor, bool needs_gradient) {
    if (!tensor_is_leaf(tensor))
        return fail(&RuntimeError, "requires_grad can be set only on a leaf; use detach()");
    if (needs_gradient && !dtype_is_float(tensor->dtype))
        return fail(&RuntimeError, "only a tensor of floats or complex numbers can require grad");
    return !needs_gradient || !tensor_outlives_inference(tensor) ||
           fail(&RuntimeError, "a tensor that was made for inference cannot require grad later");
}

// The functions that work on one element at a time, or end in a step that does.
bool torch_keeps_order(const char *function) {
    return is_word_among(
        function,
        "__deepcopy__ abs acos acosh add addcdiv addcmul angle as_tensor asin asinh atan atan2 "
        "atanh bfloat16 bitwise_and bitwise_left_shift bitwise_not bitwise_or "
        "bitwise_right_shift bitwise_xor bool byte ceil celu char clamp clamp_max clamp_min "
        "clone copysign cos cosh deg2rad diff digamma div double dropout elu eq erf erfc erfinv "
        "exp exp2 expit expm1 float float_power floor floor_divide fmax fmin fmod frac gcd ge "
        "gelu glu gt half hardshrink hardsigmoid hardswish hardtanh heaviside hypot i0 int "
        "isclose isfinite isinf isnan isneginf isposinf l1_loss lcm ldexp le leaky_relu lerp "
        "lgamma local_response_norm log log10 log1p log2 logaddexp logaddexp2 logical_and "
        "logical_not logical_or logical_xor logit long lt maximum minimum mish mse_loss mul "
        "nan_to_num ne neg normalize pow prelu rad2deg reciprocal relu relu6 remainder round "
        "rsqrt rsub selu sgn short sigmoid sign signbit silu sin sinc sinh softplus softshrink "
        "softsign sqrt square sub tan tanh tanhshrink threshold to true_divide trunc type "
        "type_as where xlogy");
}

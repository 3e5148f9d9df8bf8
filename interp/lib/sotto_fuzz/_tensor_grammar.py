"""Templates for tensors. Each is filled for a goal: a shape and a dtype.

| Hole | Is filled with |
|---|---|
| `$same` | a tensor of the goal's shape and dtype |
| `$part` | one of its dtype, which broadcasts to its shape |
| `$mask`, `$index`, `$real`, `$other` | one of its shape, and bool, int64, a float or any dtype |
| `$scalar` | a Python number that suits its dtype |
| `$shape`, `$dtype` | those of the goal |
| `$axis`, `$size` | one of its axes, and the size of that |
| `$it`, `$it_var` | in a statement, the variable that the goal was taken from |

`_tensors` has the ops that change a shape: reductions, products, transposes and subscripts.
"""

SIZES = (1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 65, 100)
# On both sides of the lengths at which products and sums are cut, and kernels are shared out.
LONG_SIZES = (129, 255, 257, 300, 513, 1000, 4096, 4097, 8200, 33000)

FLOATS = ("float32",) * 6 + ("float64", "float64", "float16", "bfloat16")
INTS = ("int64", "int64", "int32", "int32", "int16", "int8", "uint8")

ANY_DTYPE = """
    paddle.where($mask, $same, $part)
    paddle.maximum($same, $part)
    paddle.minimum($part, $same)
    $other.astype($dtype)
    $same.clone()
    $same.detach()
    $same.contiguous()
    $same if $bool else $same
    $part.expand($shape)
    paddle.full($shape, $scalar, $dtype)
    paddle.zeros_like($same)
    $same.masked_fill($mask, $scalar)
    $same.flatten().flip(0).reshape($shape)
    $same.unsqueeze(0).squeeze(0)
    paddle.stack([$same, $same], -1)[..., $int % 2]
    paddle.stack([$same, $same]).max(0)
    $same.flip($axis)
    paddle.roll($same, $int % 5, $axis)
    paddle.sort($same, $axis)
    paddle.concat([$same[:1], $same[1:]], $first)
    paddle.concat([$same, $same], $last)[..., ::2]
    paddle.concat([$same, $same], $axis).split(2, $axis)[$int % 2]
    paddle.concat([$same, $same], $axis).narrow($axis, $int % ($size + 1), $size)
    $same.index_select(paddle.arange($size) * $small % max($size, 1), $axis)
    paddle.take_along_axis($same, $index % max($size, 1), $axis)
    paddle.put_along_axis($same, $index % max($size, 1), $same, $axis)
    $same.tile([2] + [1] * ($rank - 1))[1::2]
    paddle.tril($same, $matrix + $small - 1)
    paddle.to_tensor($list)[0].astype($dtype).expand($shape)
"""

NUMERIC = """
    $same + $part
    $part + $same
    $same - $part
    $same * $part
    $same * $same
    $same + $scalar
    $same * $scalar
    $scalar - $same
    $same1 * $same1 - $same1
    -$same
    abs($same)
    $same**2
    $same.square()
    $same.sign()
    $same.clip(0, 2)
    $same // ($small + 1)
    $same % 3
    sum([$same, $part, $part])
    paddle.add_n([$same, $same])
    $same * $mask.astype($dtype)
    $same.cumsum($axis).astype($dtype)
    $same.cumprod($axis).astype($dtype)
    $same1 - $same1.max($axis, keepdim=True)
    $same + $same.sum($axis, keepdim=True).astype($dtype)
    $same * $same.sum().astype($dtype)
    $same + paddle.arange($size).astype($dtype).reshape($line)
    $same + paddle.to_tensor($small).astype($dtype)
    paddle.cummax($same, $axis)[0]
"""

FLOAT = """
    $same / $part
    $same / ($small + 1)
    $scalar / $same
    $same * $float + $part
    $same * $int
    $same % $part
    $same // $part
    ($same * $real).astype($dtype)
    $same.exp()
    $same.tanh()
    $same.erf()
    $same.sin()
    $same.cos()
    $same.log()
    $same.abs().log1p()
    $same.expm1()
    $same.abs().sqrt()
    $same.rsqrt()
    $same.floor()
    $same.ceil()
    $same.round()
    $same.sigmoid()
    $same.abs() ** $part
    $same ** ($small - 1)
    paddle.atan2($same, $part)
    paddle.lerp($same, $same, 0.25)
    paddle.nan_to_num($same)
    paddle.scale($same, $float, $float)
    F.relu($same)
    F.gelu($same)
    F.gelu($same, approximate=True)
    F.silu($same)
    F.softplus($same)
    F.leaky_relu($same, $float)
    F.softmax($same, $axis)
    F.softmax($same, $last)
    F.log_softmax($same, $axis)
    F.layer_norm($same, $shape[$last:])
    F.normalize($same, axis=$axis)
    F.dropout($same, 0.5, training=bool($bool))
    $same1 - $same1.mean($axis, keepdim=True)
    $same1 * ($same1.square().mean($last, keepdim=True) + 1e-6).rsqrt()
    $same / ($same.var($axis, unbiased=False, keepdim=True) + 1)
    $same + paddle.rand($shape, $dtype)
    $same * paddle.randn($shape).astype($dtype)
"""

INTEGER = """
    $same & $part
    $same | $part
    $same ^ $part
    ~$same
    $same // ($part | 1)
    $same % ($part | 1)
    $same ** $small
    ($real * 3).astype($dtype)
    $other.argsort($axis).astype($dtype)
    $same + paddle.randint(0, 5, $shape).astype($dtype)
"""

BOOL = """
    $real > $float
    $real < $real
    $real <= $real
    $index == $index
    $index != $small
    $index >= $int % 5
    $same & $part
    $same | $part
    $same ^ $part
    ~$same
    paddle.logical_and($same, $same)
    paddle.isnan($real)
    paddle.isfinite($real)
    paddle.isclose($real1, $real1 * 1.00001)
    $same1 == $same1.any($axis, keepdim=True)
"""

# These take `$axis` away.
REDUCTIONS = {
    "any": ("max", "min"),
    "bool": ("any", "all"),
    "int": ("sum", "sum", "prod", "argmax", "argmin", "count_nonzero"),
    "float": ("sum", "sum", "sum", "mean", "mean", "prod", "logsumexp", "amax"),
}

STATEMENTS = """
    $it_var = $same
    $it_var = $same
    $it_var, $new_tensor = $same, $it_var
    $new_tensor = $it
    $new_tensor = $it.detach()
    $new_tensor = $it[...]
    $new_tensor = $it.flatten().reshape($shape)
    $new_tensor = $it[..., ::$last]
    $bag.append($it)
    $tensors.append($it)
    $tensors[0] = $same
    $box.extra_tensor = $same
    ! print($it.flatten()[:3].tolist())
    ! $str_var = str($it.flatten()[:2])[-9:]
    ! $any_var = $it[$mask][$first:]
    ! $any_var = paddle.unique($index)
    ! $new_tensor = paddle.to_tensor($it.astype("float64").numpy()).astype($dtype)
"""

WRITES = """
    $it[...] = $part
    $it[...] = $scalar
    $it[$first:1] = $same[:1]
    $it[$first + 1 :] = $it[:-1]
    $it[..., $last:] = $scalar
    $it[..., 1::2] = $same[..., 1::2] if $rank else 0
    $it[$first : $small] = $scalar
    $it[$int % max(len($it), 1) :: $first + 2] = $scalar
    $it[$first:][$mask] = $scalar
    $it[paddle.arange(len($it))[$first::2]] = $same[::2]
    $it.flatten()[::3] = $scalar
    $it.copy_($same)
    $it.set_value($same)
    $it.zero_()
    $it.masked_fill_($mask, $scalar)
    $it.detach().fill_($scalar)
    paddle.assign($same, $it)
"""

NUMERIC_WRITES = """
    $it.add_($part)
    $it.subtract_($it)
    $it.multiply_($part)
    $it.clip_(0, 2)
    $it.detach().add_($part.detach())
    $it[$first::2] += $scalar
    $it[..., :$last] *= $it[..., 1:]
    $it_var += $part
"""

GRADIENTS = """
    ($it * $same).sum().backward(retain_graph=True)
    ($it.tanh() + $part).mean().backward(retain_graph=True)
    ($it.detach() + $it).backward(retain_graph=True)
    $any_var = $it.grad
    $new_tensor = $it if $it.grad is None else $it.grad
    $it.clear_gradient()
    $it.clear_gradient(False)
    $it.stop_gradient = not $bool
    $it.stop_gradient = False
    $it.grad = $same.detach()
    $it.retain_grads()
    $any_var = paddle.grad($it * $same, $it, retain_graph=True, allow_unused=True)
    $new_tensor = paddle.grad($it * $it * $same, $it, create_graph=True)[0]
    $optimizer.step()
    $optimizer.clear_grad()
    ! $it.register_hook(lambda grad: grad * 2)
"""

OPTIMIZERS = ("SGD", "Momentum", "Adam", "AdamW")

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
LARGE_SHAPES = ((1449, 1453), (2048, 1024), (7, 300_001), (70_001, 31))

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
    paddle.stack([$same, $same], -1)[..., $mask.sum() % 2]
    paddle.stack([$same, $same])[$mask.sum() % 2 - 1]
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
    $same[None].index_put(($mask1[None],), $same[None][$mask1[None]])[0]
    paddle.concat([$same1[: $mask1.sum()], $same1[$mask1.sum() :]], $first)
    paddle.roll($same, $mask.sum(), $axis)
    paddle.to_tensor(np.arange(3))[$small % 3].astype($dtype).expand($shape)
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
    $same + $same[None][$mask[None]].sum().astype($dtype)
    $same * len(paddle.nonzero($mask))
    $same - paddle.masked_select($same, $mask)[: $small + 1].sum().astype($dtype)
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
    functools.reduce(lambda t, k: t * 0.5 + k, range($small * 12), $same)
    functools.reduce(lambda t, _: t - t.max($axis, keepdim=True) * 0.5, range(5), $same)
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

# A `$loose` tensor has some axis, but no known type. So these are free to make odd views, and may
# raise. None makes a tensor more than a few times larger.
LOOSE = """
    $loose[$small:]
    $loose[: $int % 7 - 3]
    $loose[..., $int % 9 - 4 : $int % 11]
    $loose[..., $small :: $small + 1]
    $loose[$int % 5 - 2 :: -1 - $small]
    $loose[..., ::-1]
    $loose[None, -1]
    $loose[..., None, $small]
    $loose[None]
    $loose[..., None]
    $loose[[0, -1, 0]]
    $loose1[$loose1 > 0]
    $loose1[$loose1.astype("float32") > $float]
    $loose1[$loose1[..., None].flatten(1).astype("float32").sum(1) > $small - 1]
    $loose1.masked_select($loose1 < $small)
    $loose1[paddle.where($loose1 > 1)]
    $loose1[: ($loose1 > 0).sum() % 7 - 1]
    $loose1[..., ($loose1 > 1).sum() :]
    $loose1.flatten()[: ($loose1 > 0).sum()].reshape([($loose1 > 0).sum(), 1])
    $loose1.repeat_interleave(paddle.arange(len($loose1)) % ($small + 1), 0)
    $loose1.flatten().topk(($loose1 > 1).sum() + 1)[$small % 2]
    $loose1 if len($loose1[$loose1 > 1]) > $small else $loose1[::-1]
    $loose.flatten()[:60].nonzero()
    $loose.astype("int32").unique(return_counts=True)[$small % 2]
    $loose.astype("int32").unique_consecutive()
    ($loose.flatten().astype("int64") % 5).bincount()
    paddle.arange(($loose > 0).sum() % 9)
    $loose.T
    $tensors[0].flatten()[:200]
    paddle.concat([each.flatten()[:99].astype("float32") for each in $tensors[-3:]])
    getattr($box, "extra_tensor", $loose).flatten()[:200]
    $loose.moveaxis(0, -1)
    $loose.flatten()
    $loose[..., None].flatten(-2)
    $loose[None].flatten(0, 1)
    $loose1.reshape($loose1.shape[::-1])
    $loose1.reshape([-1, len($loose1)])
    $loose1[: len($loose1) // 2 * 2].reshape([2, -1])
    $loose1.flatten()[: $loose1.size // 3 * 3].reshape([-1, 3])
    $loose.unfold(-1, 2, $small + 1)
    $loose.flatten().as_strided([2, $small], [1, 2])
    $loose[..., None].diagonal(0, 0, -2)[None]
    $loose1[None].expand([$small + 1, *$loose1.shape])
    $loose.tile([2])
    $loose.repeat_interleave(2, -1)
    $loose.chunk(2, -1)[-1]
    $loose.tensor_split(3)[1]
    $loose[None].unbind(0)[0]
    paddle.concat([$loose1, $loose1[:1]])
    paddle.concat([$loose1[..., 1:], $loose1], -1)
    paddle.stack([$loose1, $loose1.flip(-1)], 1)
    F.pad($loose[None, None].flatten(2), [$small, 1], data_format="NCL")
    F.pad($loose[None, None].flatten(2), [1, 1], "reflect", data_format="NCL")
    $loose * 2
    $loose + $float
    $loose * $int
    $loose.astype("float32").tanh()
    $loose.astype("float16") / 3
    $loose.astype("int32") % 3
    ($loose > 0).astype("float32")
    $loose1 * $loose1[..., :1]
    $loose1 - $loose1[:1]
    $loose1[1:] + $loose1[:-1]
    $loose1[..., 1:] * $loose1[..., :-1]
    $loose1 + $loose1[::-1]
    $loose1 - $loose1.sum(0)
    $loose1 - $loose1.max(-1, keepdim=True)
    $loose1[..., None] * $loose1[..., None, :3]
    $loose.sum(0, keepdim=True)
    $loose.sum(-1)[None]
    $loose.sum([0, -1], keepdim=True)
    $loose.max(-1, keepdim=True)
    $loose.min(0)[..., None]
    $loose.argmax(0, keepdim=True)
    $loose.astype("float32").mean(-1, keepdim=True)
    $loose.astype("float64").std(0, keepdim=True)
    $loose.astype("float32").norm(axis=-1, keepdim=True)
    $loose.astype("float32").median(-1, keepdim=True)
    $loose.cumsum(0)
    $loose.diff()
    $loose.topk($small + 1)[$small % 2]
    F.softmax($loose.astype("float32"), 0)
    F.softmax($loose.astype("float32"))
    $loose1[None, ..., :9].mT @ $loose1[None]
    $loose1[None] @ $loose1[None, :9].mT[..., :9]
    paddle.einsum("...i,...i->...", $loose1[None], $loose1[None])
    paddle.outer($loose.flatten()[:9], $loose.flatten()[:40])
    paddle.diag($loose.flatten()[:30], $small - 1)
    F.one_hot($loose.flatten()[:99].astype("int64") % 4, 4)
    F.embedding(paddle.arange(3) % len($loose1), $loose1[..., None].flatten(1))
    F.avg_pool1d($loose[None, ..., None].flatten(2).astype("float32"), 2, $small + 1)
    F.max_pool1d($loose[None, ..., None].flatten(2).astype("float32"), 3, 2, 1)
    F.conv1d($loose.flatten()[None, None].astype("float32"), paddle.ones([2, 1, 3]), padding=1)
    F.interpolate($loose[None, None, ..., None].flatten(3).astype("float32"), scale_factor=1.5)
    paddle.arange($int % 5, $loose.shape[-1] + 2, $small + 1)
    paddle.linspace(0, $float, len($loose))
    paddle.eye(len($loose) % 20, $small + 2)
    paddle.shape($loose) * $int
    paddle.ones(paddle.shape($loose)[:1] + $small)
    $loose.clone().index_fill_(paddle.to_tensor([0]), 0, $small)
    $loose[::2].fill_($small)
    $loose1[..., 1:].copy_($loose1[..., :-1])
    $loose1.T.add_($loose1.T)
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
    $any_var = $it[$mask][$first:]
    $any_var = len($it[$mask][$first:])
    $any_var = paddle.unique($index)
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
    $it[$first:][$mask1] = $same[$mask1]
    $it[$first : $mask.sum() % 4] = $scalar
    $it[paddle.arange(len($it))[$first::2]] = $same[::2]
    $it.flatten()[::3] = $scalar
    $it[...][...] = $part
    $it.T[...] = $same.T
    $it.reshape([-1])[1:][::2] = $scalar
    $it.unsqueeze(0)[0] = $part
    $it[None][:, $first:].zero_()
    $it[$first::2][1:] = $same[::2][1:]
    $it[$first:].copy_($same)
    $it.transpose(list(range($rank))[::-1])[:1] = $scalar
    $it.unsqueeze(-1).squeeze(-1).masked_fill_($mask, $scalar)
    $new_tensor1 = $it[...]; $new_tensor1[..., $last:] = $scalar
    $it[None][$mask.sum() % 1][...] = $part
    ! $it.data = $same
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
    $it[...].add_($part)
    $it.T.multiply_($same.T)
    $it[$first + 1 :][:1] -= $it[:1]
    $it.flatten()[1::2].clip_(0, 2)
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

# Each keeps the shape of a matrix with `$size` columns.
LAYERS = """
    paddle.nn.Linear($size, $size)
    paddle.nn.Sequential(paddle.nn.Linear($size, $size), paddle.nn.Dropout(), paddle.nn.GELU())
    paddle.nn.LayerNorm($size)
    paddle.nn.BatchNorm1D($size)
"""

OPTIMIZERS = ("SGD", "Momentum", "Adam", "AdamW")

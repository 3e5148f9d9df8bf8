"""Probability distributions. A family is loaded when one of its names is first used."""

import _publishing

__getattr__ = _publishing.on_demand(
    __name__,
    "constraints distribution kl transforms utils",
    continuous="""Beta Cauchy Chi2 Dirichlet Exponential Gamma Gumbel Laplace MultivariateNormal
        Normal StudentT Uniform""",
    discrete="""Bernoulli Binomial Categorical Multinomial NegativeBinomial OneHotCategorical
        OneHotCategoricalStraightThrough Poisson RelaxedBernoulli RelaxedOneHotCategorical""",
    derived="Independent LogNormal MixtureSameFamily TransformedDistribution",
    distribution="Distribution",
    kl="kl_divergence register_kl",
    transforms="""AffineTransform ComposeTransform ExpTransform SigmoidTransform TanhTransform
        Transform""",
)

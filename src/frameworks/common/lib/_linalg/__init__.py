"""Linear algebra on LAPACK, for every framework. `factors` and `functions` are what they call."""

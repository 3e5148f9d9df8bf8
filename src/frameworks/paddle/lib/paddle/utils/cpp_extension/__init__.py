"""Custom operators, which Sotto cannot build. Programs ask on import where CUDA is."""

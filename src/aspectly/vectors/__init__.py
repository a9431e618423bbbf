"""The shipped word vectors, which are a trained model."""

"""From terms to topics: word vectors, clustering, and the file that users edit."""

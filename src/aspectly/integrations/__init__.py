"""aspectly inside other libraries."""

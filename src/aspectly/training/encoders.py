"""Load a pretrained encoder from the Hugging Face Hub or a folder."""

from collections.abc import Collection

import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from aspectly.errors import ModelError


def load_encoder(
    name: str, kinds: Collection[str], layers: int | None = None
) -> tuple[PreTrainedModel, Tokenizer]:
    """The encoder, or its first `layers`, with a tokenizer that neither pads nor truncates."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name)
        if config.model_type not in kinds:
            raise ModelError(f"{name} is a {config.model_type} model. Use: {', '.join(kinds)}.")
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        encoder = AutoModel.from_pretrained(name, config=config, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load the encoder {name}: {error}") from error
    encoder.pooler = None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return encoder.float(), tokenizer

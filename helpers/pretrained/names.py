"""The course's models, by what each is for. data/models.toml has their revisions, sizes and licences."""

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "distilbert/distilbert-base-multilingual-cased"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
INSTRUCTED = "HuggingFaceTB/SmolLM2-135M-Instruct"

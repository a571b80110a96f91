from .documents import DocumentStudy as DocumentStudy
from .documents import checked_documents as checked_documents
from .documents import study_documents as study_documents
from .splitting import split_tagged as split_tagged
from .tags import TagStudy as TagStudy
from .tags import study_tags as study_tags

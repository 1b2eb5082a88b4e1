from .chunks import Chunk as Chunk
from .chunks import chunk as chunk
from .chunks import to_json_lines as to_json_lines
from .truncation import truncate as truncate

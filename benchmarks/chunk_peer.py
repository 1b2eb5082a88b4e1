"""Times loading and a first call, in the peers' environment: PEER TOKENIZER.JSON TEXT SIZE."""

import sys
import time
from pathlib import Path

import semchunk
import tokenizers
from semantic_text_splitter import TextSplitter

peer, path, text_path, size = sys.argv[1:]
text = Path(text_path).read_bytes().decode()
start = time.perf_counter()
library = tokenizers.Tokenizer.from_file(path)
library.no_truncation()
library.no_padding()
room = int(size) - len(library.encode("").ids)
if peer == "semchunk":
    split = semchunk.chunkerify(library, room)
else:
    split = TextSplitter.from_huggingface_tokenizer(library, room).chunks
chunks = split(text)
print(time.perf_counter() - start, len(chunks))

from tokcore.vocabulary.search import search_vocabulary


def test_search(spec, loaded):
    tokenizer = loaded(spec("unigram"))

    def found(query, script=None):
        return [
            tokenizer.vocabulary.spellings[r] for r in search_vocabulary(tokenizer, query, script)
        ]

    assert found("THER") == ["ther", "▁other", "▁mother"]
    assert found("▁cat") == found(" cat") == found("3") == ["▁cat"]
    assert found("3-4") == ["▁cat", "▁sat"]
    assert found("2") == ["▁the", "2"]
    assert found("ош", "Cyrillic") == ["▁кошка"]
    assert found("script:cyrl")[0] == "▁кошка"
    assert found("(", "Latin") == found("9" * 30) == []

"""The everyday names of scripts, categories and presets. Reports keep the fixed names as keys."""

from tokcore.util.unicode import SCRIPTS

_SEVERAL_WORDS = """
Anatolian_Hieroglyphs Bassa_Vah Beria_Erfe Canadian_Aboriginal Caucasian_Albanian Cypro_Minoan
Dives_Akuru Egyptian_Hieroglyphs Gunjala_Gondi Gurung_Khema Hanifi_Rohingya Imperial_Aramaic
Inscriptional_Pahlavi Inscriptional_Parthian Kayah_Li Khitan_Small_Script Kirat_Rai Linear_A
Linear_B Masaram_Gondi Meetei_Mayek Mende_Kikakui Meroitic_Cursive Meroitic_Hieroglyphs Nag_Mundari
New_Tai_Lue Nyiakeng_Puachue_Hmong Ol_Chiki Ol_Onal Old_Hungarian Old_Italic Old_North_Arabian
Old_Permic Old_Persian Old_Sogdian Old_South_Arabian Old_Turkic Old_Uyghur Pahawh_Hmong Pau_Cin_Hau
Phags_Pa Proto_Cuneiform Psalter_Pahlavi Sora_Sompeng Syloti_Nagri Tai_Le Tai_Tham Tai_Viet Tai_Yo
Tolong_Siki Tulu_Tigalari Warang_Citi Zanabazar_Square
"""
SCRIPT_TITLES = {
    **{name: name.capitalize() for name in SCRIPTS},
    **{name.replace("_", "").upper(): name.replace("_", " ") for name in _SEVERAL_WORDS.split()},
    "CJK": "Chinese characters",
    "HANGUL": "Korean (Hangul)",
    "HIRAGANA": "Japanese hiragana",
    "KATAKANA": "Japanese katakana",
    "MYANMAR": "Burmese",
    "ORIYA": "Odia",
    "NKO": "N'Ko",
    "COMMON": "Shared letters",
    "INHERITED": "Combining marks",
    "UNKNOWN": "Unknown script",
    "mixed": "Mixed scripts",
    "non-letter": "Digits and symbols",
    "partial-bytes": "Partial characters",
}
_TITLES = {
    **SCRIPT_TITLES,
    "letter": "Letters",
    "mark": "Accents and marks",
    "number": "Numbers",
    "punctuation": "Punctuation",
    "symbol": "Symbols",
    "whitespace": "White space",
    "other": "Control and other",
    "added_tokens": "Added tokens",
    "special_tokens": "Special tokens",
    "unk": "Unknown token",
    "byte_alphabet": "Single bytes",
    "structural": "Required tokens",
    "single_characters": "Single characters",
    "ascii_letters": "Letters A to Z",
    "digits": "Digits 0 to 9",
    "alphanumeric": "A to Z and 0 to 9",
    "ascii_printable": "Plain ASCII text",
}


def group_title(name: str) -> str:
    """For a script (`CJK`), a category (`mark`) or a preset (`ascii_printable`, `script:Han`)."""
    family, _, script = name.partition(":")
    if script and family.strip().lower() == "script":
        return f"Script: {script_title(script)}"
    return _TITLES.get(name, name)


def script_title(name: str) -> str:
    """For a script's name in any letter case."""
    name = name.strip().removeprefix("script:")
    return SCRIPT_TITLES.get(name) or SCRIPT_TITLES.get(name.upper(), name)

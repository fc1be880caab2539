"""The English names of the languages that can be told, by their codes in ISO 639-1."""

ALIASES = {"nb": "no", "nn": "no"}

_LISTED = (
    "af Afrikaans, sq Albanian, am Amharic, ar Arabic, an Aragonese, hy Armenian, as Assamese, "
    "az Azerbaijani, ba Bashkir, eu Basque, be Belarusian, bn Bengali, bs Bosnian, br Breton, "
    "bg Bulgarian, my Burmese, ca Catalan, zh Chinese, hr Croatian, cs Czech, da Danish, "
    "dz Dzongkha, eo Esperanto, et Estonian, fo Faroese, fi Finnish, fy Frisian, gl Galician, "
    "lg Ganda, ka Georgian, el Greek, gu Gujarati, ht Haitian Creole, ha Hausa, he Hebrew, "
    "hi Hindi, hu Hungarian, is Icelandic, ig Igbo, id Indonesian, ga Irish, it Italian, "
    "ja Japanese, jv Javanese, kn Kannada, kk Kazakh, km Khmer, rw Kinyarwanda, ko Korean, "
    "ku Kurdish, ky Kyrgyz, lo Lao, la Latin, lv Latvian, ln Lingala, lt Lithuanian, "
    "lb Luxembourgish, mk Macedonian, mg Malagasy, ms Malay, ml Malayalam, mt Maltese, "
    "mr Marathi, mn Mongolian, ne Nepali, se Northern Sami, oc Occitan, or Odia, om Oromo, "
    "ps Pashto, fa Persian, pl Polish, pt Portuguese, pa Punjabi, qu Quechua, ro Romanian, "
    "ru Russian, sa Sanskrit, gd Scottish Gaelic, sr Serbian, sn Shona, si Sinhala, sk Slovak, "
    "sl Slovenian, so Somali, st Sotho, es Spanish, sw Swahili, sv Swedish, tl Tagalog, tg Tajik, "
    "ta Tamil, tt Tatar, te Telugu, th Thai, tr Turkish, tk Turkmen, uk Ukrainian, ur Urdu, "
    "ug Uyghur, uz Uzbek, vi Vietnamese, vo Volapük, wa Walloon, cy Welsh, xh Xhosa, yo Yoruba, "
    "zu Zulu"
)
NAMES = {entry[:2]: entry[3:] for entry in _LISTED.split(", ")}

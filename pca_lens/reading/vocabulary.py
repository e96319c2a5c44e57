"""The word lists that reading and role detection use. Patterns are case-insensitive and match whole texts."""

import re


def split_words(name: str) -> list[str]:
    """Split a column name at punctuation, digits and camelCase boundaries, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+", name)]


def _compile(*alternatives: str) -> re.Pattern[str]:
    """Join `alternatives` in the syntax that Python and Arrow's RE2 share."""
    return re.compile(f"(?i)^(?:{'|'.join(alternatives)})$")


# Cells

STANDARD_MISSING_TOKENS = ("", "NA", "NaN", "nan", "N/A", "null", "NULL", "?")  # never reported in a note
NON_ANSWER = _compile(
    r"(i )?(don['’]?t|do not) know|dk|not sure|unsure|can['’]?t (say|choose)|no (answer|response|opinion)",
    r"(i )?prefer not to (say|answer)|refus(ed|al)|declined|skipped|not (applicable|asked|answered)|n/?a",
    r"does not apply|missing|iap",
)
MISSING_TOKEN = _compile(
    r"|\?+|\.+|…|:|[-–—]+|\*+|n[./]?[ad]\.?|nan|null|none|nil|unknown|<na>|\\n|[-+]?(inf|infinity|∞)",
    r"#(div/0!|n/a|name\?|null!|num!|ref!|value!|#+)",
    NON_ANSWER.pattern.removeprefix("(?i)"),
)
BELOW_UNSTATED_LIMIT = _compile(r"< ?(l?lo[dq]|m?dl|rl)|b\.?[dq]\.?l\.?|blo?[dq]")
CENSORED_NUMBER = re.compile(r"^([<>]=?|[≤≥]) ?(-?[\d.,]*\d(?:[eE][-+]?\d+)?)$")
CONTROL_LEVEL = _compile(r"controls?|ctrl|vehicle|untreated|placebo|mock|sham|baseline|dmso|kontrolle|témoin")
UNIT = re.compile(r"[%‰/°]|^[(\[]|^([kcmµμun]?[gmlLsVW]|min|h|days?|years?|pp[mb]|k?Pa)$")  # for search


def _build_bipolar_scale(negative: str, positive: str) -> tuple[str, ...]:
    """Return the nine positions from the extreme of `negative` to that of `positive`."""
    extreme, strong = "extremely|completely|totally|definitely|very strongly", "strongly|very|highly"
    weak = "somewhat|slightly|mildly|partly|partially|rather|fairly|tend to|a little"

    def build_side(word: str) -> list[str]:
        return [
            f"({extreme}) ({word})|({word}) ({extreme})",
            f"({strong}) ({word})|({word}) ({strong})",
            f"((moderately|mostly) )?({word})|({word}) moderately",
            f"({weak}) ({word})|({word}) ({weak})",
        ]

    either = f"({negative}|{positive})"
    neutral = f"neutral|neither|undecided|uncertain|(neither )?{either},? n?or {either}"
    return (*build_side(negative), neutral, *reversed(build_side(positive)))


# Each scale lists a pattern for each of its positions, in ascending order.
BIPOLAR_SCALES = frozendict(
    agreement=_build_bipolar_scale("disagree", "agree"),
    satisfaction=_build_bipolar_scale("dissatisfied|unsatisfied", "satisfied"),
    likelihood=_build_bipolar_scale("unlikely", "likely"),
    accuracy=_build_bipolar_scale("inaccurate", "accurate"),
    difficulty=_build_bipolar_scale("easy", "difficult"),
)
UNIPOLAR_SCALES = frozendict(
    frequency=(
        "never|none of the time",
        "almost never|hardly ever|very rarely",
        "rarely|seldom|a little of the time",
        "occasionally|once in a while",
        "sometimes|some of the time",
        "about half the time",
        "(fairly |quite )?often|frequently",
        "very (often|frequently)|usually|most of the time",
        "almost always|nearly always",
        "always|all( of)? the time",
    ),
    days=("not at all", "several days", "more than half the days", "nearly every day"),
    interval=("never", "yearly", "less than monthly", "monthly", "weekly", "daily( or almost daily)?"),
    intensity=(
        "not at all",
        "slightly|a little( bit)?",
        "somewhat",
        "moderately",
        "quite a (bit|lot)",
        "very( much)?|a lot",
        "extremely|a great deal",
    ),
    importance=(
        "not (at all )?important( at all)?|unimportant",
        "(slightly|not very) important",
        "(somewhat|moderately|fairly) important",
        "important",
        "very important",
        "extremely important|essential",
    ),
    quality=("very (poor|bad)|terrible", "poor|bad", "fair|average", "good", "very good", "excellent"),
)

# Names of rows

SUMMARY_ROW_NAMES = frozendict(
    sum=_compile(r"((grand|sub|column) ?)?(totals?|totale?|sum|summe|somme|gesamt):?"),
    mean=_compile(r"(mean|average|avg|mittelwert|moyenne):?"),
    median=_compile(r"median:?"),
    std=_compile(r"(sd|st(d\.?)?( ?dev\.?)?|standard deviation):?"),
    var=_compile(r"variance:?"),
    min=_compile(r"min(imum)?:?"),
    max=_compile(r"max(imum)?:?"),
    count=_compile(r"(count|n):?"),
)
METADATA_ROW_NAME = _compile(
    r".*:|units?|transform(ation)?|tcode|factors|multiplier|lo[dq]|detection limits?"
)
AXIS_ROW_NAME = _compile(r"(.*[\W_])?(wave[\W_]?(len|num)\w*|raman[\W_]?shift)([\W_].*)?")
FEATURE_ID = _compile(
    r"ENS[A-Z]*[GTP]\d{6,}.*|FB(gn|tr)\d+|WBGene\d+|AT[1-5CM]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*|[NX][MRP]_\d+.*",
    r"(gene|probe|transcript|z?otu|asv)[\W_]?\d+|.+_at|ILMN_\d+|cg\d{8}|(\w{3}-)?(mir|let)-\d.*|[kd]__.+",
)
COMMON_GENE_SYMBOLS = frozenset(
    {"A1BG", "A2M", "AAAS", "AACS", "ACTB", "B2M", "BRCA1", "EGFR", "GAPDH", "MYC", "TP53", "TSPAN6", "XKR4"}
)

# Names of columns

FEATURE_ID_COLUMN = _compile(
    r"(.*[\W_])?(genes?|probe(set)?|transcript|entrez|ensembl|otu|asv)([\W_]?(gene)?[\W_]?(ids?|names?|symbol))?",
    r"id_ref|(hgnc[\W_])?symbol|(protein|metabolite|feature)s?([\W_]?(ids?|names?|groups?))?",
    r"(wave[\W_]?(length|number)s?|raman[\W_]?shift|m/z)([\W_].*)?",
)
POSSIBLE_FEATURE_ID_COLUMN = _compile(
    r"(compound|variable|tax(on|a)|lipid|peptide|analyte)s?([\W_]?(id|name))?"
)
GENERIC_ID_COLUMN = _compile(r"(row|target|tracking)?[\W_]?(ids?|names?)|x|unnamed: 0")
PERIOD_NAME = _compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*([\W_]?\d+)?|(q|w|wk|week|month)[\W_]?\d+"
)
FEATURE_TITLE_COLUMN = _compile(r"(external[\W_])?(gene|hgnc|mgi)[\W_]?(names?|symbols?)|symbol")
FEATURE_ANNOTATION_COLUMN = _compile(
    r"chr(om(osome)?)?|start|end|stop|strand|width|((gene|transcript|effective)[\W_]?)?length|gc([\W_]?content)?",
    r"entrez([\W_]?gene)?([\W_]?id)?|gene[\W_]?id",
)
SAMPLE_NAME = _compile(
    r"(GSM|[SED]R[RXS])\d+.*|TCGA.+|.+\.(bam|sam|cel|fastq)(\.gz)?",
    r"(.*[\W_])?(sample|rep(licate)?|ctrl|control|wt|ko|(un)?treated|tumou?r|mock)([\W_\d].*)?",
)
SAMPLE_FILE_SUFFIX = re.compile(
    r"(?i)[._]?(Aligned\..*|ReadsPerGene\..*)$|\.(bam|sam|cram|cel|mzx?ml|raw|cdf|txt|tsv|csv|tab|counts?)(\.gz)?$"
)

# In long format: the columns that name the variables, hold their values and identify the samples.
VARIABLE_WORDS = frozenset(
    {"variable", "parameter", "analyte", "element", "feature", "measure", "metric", "indicator", "question"}
    | {"gene", "protein", "metabolite", "lipid", "otu", "asv", "trait", "attribute", "characteristic"}
    | {"wavelength", "wavenumber"}
)
# These may as well be labels of a wide table.
POSSIBLE_VARIABLE_WORDS = frozenset({"species", "taxon", "item", "series", "compound", "marker"})
VALUE_COLUMN = _compile(
    r"(obs|result|measured)?[\W_]?(values?|val|results?|conc|concentration|abundance)([\W_].*)?"
)
COUNT_COLUMN = _compile(r"n|counts?|abundance|reads|cover|individuals")
SAMPLE_WORDS = frozenset(
    {"id", "sample", "subject", "participant", "patient", "respondent", "animal", "site", "plot", "station"}
    | {"replicate", "rep", "block"}
)
KEY_WORDS = SAMPLE_WORDS | {"year", "month", "day", "week", "date", "time", "period", "visit"}

CLASS_WORDS = frozenset(
    {"class", "classes", "target", "group", "year", "label", "labels", "type", "category", "cluster"}
    | {"species", "sex", "gender", "batch", "outcome", "diagnosis", "treatment", "condition"}
)
COUNTER_WORDS = frozenset(
    {"x", "index", "idx", "no", "nr", "num", "number", "row", "rownames", "obs", "unnamed"}
)
ID_COLUMN = _compile(
    r"(identifier|subj(ect)?|participant|patient|respondent|individual|donor)[\W_]*(no|nr|number|code)?"
)
CONTACT_COLUMN = _compile(
    r"(.*[\W_])?(zip|post(al)?[\W_]?code|zip[\W_]?code|plz|code[\W_]postal|fips)([\W_]?(code|\d))?",
    r"(.*[\W_])?((tele|cell|mobile)?[\W_]?phone|telefon|tel|mobile|fax)([\W_]?(no|nr|num|number|\d))?",
)
LATITUDE_WORDS = frozenset({"latitude", "lat", "lati", "northing"})
LONGITUDE_WORDS = frozenset({"longitude", "lon", "long", "lng", "longi", "easting"})

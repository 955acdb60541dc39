"""Every English word that the checker knows, as patterns on a sentence in lower case.

`§` stands for a formula. A pattern that ends in `$` is about the words just before one.
"""

import re
from enum import Enum, auto
from functools import cache, lru_cache

from symagg.documents.discourse.tree import Cue, Role, Trait

FORMULA = "§"
CONSEQUENCE = "so "  # Stands before a formula that is asserted without words.


class Reach(Enum):
    """How far a cue governs: to the end of its sentence or its clause, or over a few words."""

    FAR = auto()
    CLAUSE = auto()
    NEAR = auto()


_ERROR = r"(?:mistake|error|slip|typo|misprint|fallacy|misconception)"
_UNTRUE = r"(?:false|wrong|incorrect|untrue|invalid|absurd|impossible|a contradiction|a mistake)"
_NOT = r"(?:\bnot|n['’]t|\bcannot|\bnever|\bno longer)"
_LOSS = r"(?:(?:empirical |squared )*risk|mse|mean squared error)"
_MIXED_LOSS = rf"(?:aggregate(?:'s)? )?{_LOSS}|{_LOSS} of the (?:aggregate|mixture)"
_MIXED = r"(?:aggregate |fitted )?(?:predictions?|vector)"
_AT = (
    r"(?: \w+ly)?(?: over §)?(?: (?:occurs|is attained|is reached|is))? (?:at|when|by|for)"
    r"(?: choosing| taking)? $"
)
# Words that neither change nor limit a formula beside them. Any other verb may change its object.
_GOES_ON = (
    r"(?:we|us|i|it|one|the|an?|this|that|these|both|each|all|every|any|also|now|then|next|again"
    r"|thus|so|and|or|but|if|wh\w+|since|because|as|by|to|with|given|is|are|be|ha(?:ve|s)|do|can"
    r"|does|will|must|may"
    r"|(?:let|suppos|assum|consider|defin|denot|call|writ|set|put|tak|choos|pick|fix|us|appl|recall"
    r"|know|not|observ|see|comput|calculat|evaluat|estimat|find|get|giv|obtain|deriv|show|prov"
    r"|check|verif|compar|conclud|substitut|plug|insert|expand|simplif|rearrang|rewrit|express"
    r"|solv|eliminat|cancel|factor|collect|combin|differentiat|integrat|sum|bound|minimi[sz]"
    r"|maximi[sz]|plot|need|want|turn|look|return|keep|kept|round|work|follow|proceed"
    r"|continu|select|prefer|reject|un\w+|stud|examin|discuss|describ|explain|illustrat|present"
    r"|analy[sz]|stat|determin|ask|answer|interpret|report|list|summari[sz]|explor|investigat)"
    r"(?:e|y|[tg]?ing|ying|i?e?[sd]|n)?)\b"
)
_ACTS = (
    rf"(?!{_GOES_ON}|(?:some|not?|only|just|first|at|for|from|in|of|on|without|under|over|\w+ly)\b)"
    r"[a-z]+"
)
_PREMISE = r"(?:assumption|hypothes[ie]s|constraint|condition|restriction)s?"
_MOMENT = r"(?:expected value|expectation|mean|standard deviation|variance"
_MOMENT += r"|(?:positive[- ]definite )?covariance matrix)"
_PLAIN = (  # Words that leave an adjective after them to the same noun.
    r"(?:an?|the|and|two|three|some|any|all|each|every|both|for|mutually|jointly|strictly|real"
    r"|fixed|known|given|arbitrary|positive|independent)"
)
_KIND = (
    rf"(?:{_PLAIN}|random|variables?|numbers?|standard|normal(?:ly)?|gaussian|distributed"
    r"|identically|real-valued|discrete|continuous|non-?negative|integrable|iid)"
)
_OF_A_FUNCTION = (
    rf"(?:{_PLAIN}|convex|concave|differentiable|smooth|continuous(?:ly)?|twice|strongly|loss|cost"
    r"|functions?|losses|sequence of|real-valued|§-(?:lipschitz|smooth|strongly)|lipschitz)"
)
_OF_A_MATRIX = (
    rf"(?:{_PLAIN}|§|symmetric|(?:semi-?)?definite|ortho(?:gon|norm)al|invertible|square|prior"
    r"|posterior|covariance|precision|correlation)"
)
_A_LAW = (
    rf"(?:(?:{_PLAIN}|other|our|its) )*"
    r"(?:probability (?:vector|distribution)|(?:prior |posterior )?distribution|prior|posterior)s?"
)
# What follows "for" or "in" without bringing a case of its own.
_NO_CASE = (
    r"(?:th(?:is|at|e[so]e)|such|our|both|each|all|every|any|either|which|example|instance|fact"
    r"|particular|addition|other words|short(?! \w)|total|summary|turn|general|comparison|reference"
    r"|so|we|the end|\w+ing(?=,| the)|\w+(?:ity|ness|ence)"
    r"|[^§,]*\b(?:same|terms?|steps?|sides?|parts?|lines?|bounds?|above))\b"
)
_ON_A_FORMULA = r"(?:sides?|equations?|terms?|squares?|expressions?|inequalit\w+|brackets|through)"

_ONE = r"(?:candidate|model|predictor|expert|forecaster|forecast|learner)"
_SQUARES = r"(?:simplex |constrained )?least[ -]squares"
_MIXTURE = r"(?:aggregate|mixture|(?:convex )?combination|blend|ensemble|mix)"
_IN_SAMPLE = r"(?:(?:empirical|training|in-sample|squared|individual|resulting|own) )*"
_HEAT = r"(?:the temperature(?: τ)?|temperature|τ)"
_HERE = (
    r"(?:here|(?:on|for|in|with) (?:th(?:is|ese|e)|our) (?:training |observed |small )?"
    r"(?:data(?: ?set)?|example|sample|numbers)|in this case|in[- ]sample|empirically"
    r"|under squared(?:[- ]error)? loss|(?:with|under) (?:an? |the )?(?:equal|uniform|flat) "
    r"prior(?:s| weights)?)"
)
_PART = (  # Of the data.
    r"\b(?:first|second|third|fourth|fifth|last|final|remaining|next|one|some|other|even|odd)"
    r"(?: two| three| few)? (?:observation|outcome|response|point|day|week|month|year|row|case"
    r"|period|entry|entrie|coordinate|value|half|input|fold|experiment)s?\b"
)
_LEAVES = (
    r"(?:ha[sv]e|are|be|get|got|found|saw|chose|took|(?:comput|calculat|compar|find|see|not|notic"
    r"|observ|check|verif|obtain|conclud|recall|appl|us|tr|turn|start|begin|set|fix|tak|writ|let"
    r"|evaluat|run|consider|look|substitut|plug|expand|simplif|solv|minimi[sz]|differentiat|select"
    r"|pick|choos|mix|blend|combin|averag|aggregat|stack|fit|know|want|need|call|denot|defin|show"
    r"|illustrat|work|summari[sz]|tabulat|plot|report|keep|squar|measur|scor|ask|do|form|rank|sum)"
    r"(?:e|y|[tgn]?ing|ying|i?e?d)?)\b"
)
_NO_VERB = (
    r"(?:at|in|on|for|with|by|to|of|as|from|under|over|among|between|since|because|so|thus|hence"
    r"|therefore|here|then|now|next|first|finally|and|but|yet|even|only|not|all|both|is|are|does"
    r"|when|while|although|though|unlike|like|despite|given|again|also|indeed|however|half|what"
    r"|why|how|that|this|it|still|\w+ing)\b"
)
_CARDINALS = "zero|one|two|three|four|five|six"
_ORDINALS = "last|first|second|third|fourth|fifth|sixth"
_SO = r"(?:so|thus|hence|therefore|consequently)"


# fmt: off
class Word(Enum):
    """The words of claims about the data. Here `τ` stands for the formula T."""

    # Between and around clauses.
    OPENER = (
        rf"{_SO}|{_HERE}|then|and|but|yet|also|again|clearly|indeed|evidently|obviously|however"
        r"|of the two|even|moreover|finally|of course|overall"
        r"|in (?:fact|particular|short|other words|contrast)"
        r"|by (?:contrast|comparison|symmetry)|as (?:expected|a result)|(?:un|not )surprisingly"
        r"|(?:note|notice|observe|we (?:see|find|conclude|note)|it (?:follows|turns out)"
        r"|this (?:means|shows)|one (?:checks|finds)"
        r"|an? (?:short|quick|direct) (?:calculation|computation) shows) that|because|since")
    ADVERB = (r"therefore|thus|then|also|still|clearly|indeed|actually|in fact|again|already|both"
              r"|each|all(?! (?:of )?(?:the |its )?(?:weight|mass))|here|of course")
    HERE = _HERE
    JOINT = r"(?:[,;] ?)?(?:and|but|while|whereas|yet)|[,;:—–]|-{2,3}|(?=so |because |since )"
    INFERENCE = rf"(?:[,;] ?)?(?:and )?{_SO}|;"
    NEXT = rf"(?:[,;] ?)?(?:and )?\b{_SO}|;|, (?:and|but|while|whereas)|,(?= we )"
    COMMENT = rf"(?:, ?)?(?:and )?(?:{_SO}|because|since)|, (?:which|despite|as expected)|;"
    END = r"[.!]?$"
    COMMA = r","
    AND = r"(?:, ?)?and|,"
    BUT = r"(?:, ?)?(?:and|but|yet)|,"
    WHICH = r", ?which"
    WITH = r"(?:, ?)?(?:with|for|giving|achieving|and has)"
    WHOSE = r",? ?whose"
    NAMELY = r"[,:] ?(?:namely|at)?|of|at"
    RESPECTIVELY = r"(?:, ?)?respectively"
    APIECE = r"each|apiece"
    A = r"an?|the"
    THE = r"the|our"
    OF = r"of|for"
    ON = r"(?:(?:given|assigned|placed|put) )?(?:on|to)|of|for"
    TO = r"on|to"
    BY = r"by"
    UNDER = r"under|with|in|for|using"
    WHO = r"that|which"
    THAN = r"than"
    AS = r"as"
    OWN = r"['’]s?"
    THAT = r"that|those|the one"
    BOTH = r"both|each of|all of"
    OPEN = r"\("
    CLOSE = r"\)"

    # Who.
    CANDIDATE = rf"{_ONE}s?"
    ORDINAL = _ORDINALS
    CARDINAL = r"[1-9]\d?(?![./]?\d)|one|two|three|four|five|six"
    ONE = rf"{_ONE}|one"
    ALL = (rf"(?:both|all|each|every)(?: of)?(?: the)?(?: two| three| four)?"
           rf"(?: individual| single)? {_ONE}s?"
           rf"|the (?:two |three |four )?(?:individual )?{_ONE}s|(?:each|both|all) of them|both"
           r"|the two")
    ALL_OF = (rf"(?:(?:both|all|each)(?: of)?(?: the)?|the)(?: two| three| four)?"
              rf"(?: individual)?(?: {_ONE})?")
    EITHER = (rf"(?:either|any)(?: single| individual)? {_ONE}(?: alone| on its own)?"
              r"|either(?: one)?")
    NEITHER = rf"(?:neither|no)(?: single| individual)? {_ONE}|(?:neither|none) of the {_ONE}s"
    OTHER = rf"the other(?: {_ONE}| one)?"
    REST = rf"(?:all )?the other(?:s|(?: two)? {_ONE}s| two)|(?:every|any) other {_ONE}|the rest"
    BEST_ONE = (rf"the (?:(?:best|better) (?:single|individual)|better) {_ONE}|the winner"
                r"|the best (?:candidate|model|expert|forecaster)")
    WORST_ONE = rf"the (?:worst|worse|weaker|weakest|poorer)(?: single| individual)? {_ONE}"
    SELECTION = (rf"(?:the )?(?:hard[ -]|model )?selection(?: rule| oracle)?|erm"
                 rf"|(?:the )?empirical risk minimi[sz](?:ation|er)|the (?:selected|chosen) {_ONE}")
    FITTED = (
        rf"(?:the )?(?:{_SQUARES}|stacking|stacked)(?: {_MIXTURE}| fit| solution| aggregation"
        rf"| {_ONE})?"
        rf"(?: (?:on|over) the simplex)?|the (?:best|optimal) {_MIXTURE}")
    HEATED = (rf"(?:the )?(?:exponential(?:ly)?[ -]weight(?:s|ing|ed)|gibbs|softmax)"
              rf"(?: {_MIXTURE}| average)?|(?:the )?exponential(?: aggregat(?:e|ion))")
    UNIFORM = (
        rf"(?:the )?(?:equal(?:ly)?[ -]weight(?:ed|s)?|simple|plain|uniform|unweighted|50[-/–]50)"
        rf" (?:average|averaging|mean|{_MIXTURE})(?: of the (?:two |three )?{_ONE}s| of the two)?"
        rf"|(?:averaging|the average of) the (?:(?:two |three )?{_ONE}s|two)|equal weighting"
        rf"|giving (?:both|all|the|each)(?: two| three)? {_ONE}s? (?:equal|the same) weights?")
    FITTED_KIND = rf"{_SQUARES}|stacking|optimal"
    HEATED_KIND = r"exponential|gibbs|softmax"
    THE_BEST = rf"the (?:best|smallest|lowest)(?: single| individual)?(?: {_ONE}| individual)"
    THE_PICK = (rf"the (?:selected|chosen|better|best single) {_ONE}|the (?:winner|best candidate)"
                r"|the empirical risk minimi[sz]er")
    EVEN_WEIGHTS = r"(?:equal|uniform) weights"
    MIXED = rf"the (?:resulting )?(?:{_MIXTURE}|(?:combined|aggregated) {_ONE})"
    OPTIMUM = (rf"(?:the|this) (?:(?:{_SQUARES}|stacking) (?:optimum|solution|minimi[sz]er|weights)"
               r"|optimum|optimal weights|optimal weight vector)")

    # What.
    RISK = (rf"{_IN_SAMPLE}(?:risks?|mses?"
            r"|(?:mean|average)[ -]squared?[ -](?:errors?|loss(?:es)?))")
    LOSS = rf"{_IN_SAMPLE}(?:errors?|loss(?:es)?)"
    WEIGHT = r"weight vector|(?:normali[sz]ed |resulting )?weights?|mass"
    PREDICTION = r"predictions?(?: vector)?|fitted (?:values|vector)"
    BEST_TEMPERATURE = r"the (?:best|optimal|risk-minimi[sz]ing) temperature"

    # Verbs.
    DO = r"do(?:es)?|will"
    NOT = r"not|n['’]t|fails? to"
    IS = r"is|are|remains?|stays?|(?:turns? out|works? out) to be"
    COMES_TO = r"equals?|(?:comes?|works?)(?: out)? (?:to|at)|matche?s?"
    TENDS = r"(?:tends?|go(?:es)?|converges?) to|approach(?:es)?"
    HAS = (r"ha(?:s|ve)|gets?|receives?|attains?|achieves?|incurs?|carr(?:y|ies)|reach(?:es)?"
           r"|shares?|earns?|suffers?|(?:is|are) (?:given|assigned)|ends? up with")
    YIELDS = r"gives?|yields?"
    PUTS = r"puts?|gives?|assigns?|places?|allocates?"
    IGNORES = r"ignores?|discards?"
    SPLITS = r"(?:splits?|divides?|spreads?) (?:the |its )?weight"
    PICKS = r"(?:would )?(?:picks?|chooses?|selects?)|returns?|go(?:es)? with|opts? for"
    PREFERS = r"prefers?|favou?rs?"
    KEEPS = r"keeps?|retains?|uses?"
    SHIFTS = r"(?:shifts|moves) (?:the )?weight (?:towards?|onto|to)"
    AVERAGE_OF = r"the (?:simple |plain |equal-weight )?(?:average|mean) of|averaging"
    TIED = r"tied"
    GOES = r"goes|is (?:put|placed)|falls|sits|is"
    BRINGS = r"(?:lowers?|reduces?|cuts?|brings?|raises?) the"
    FROM = r"from"
    DOWN_TO = r"(?:down |up )?to"
    AGAINST = r"(?:, ?)?(?:against|versus|compared (?:with|to))"
    GAP = r"the (?:gap|difference) between"
    THIS_IS = r"(?:this|it) is (?:therefore |thus )?an?"
    AN_INTERIOR = r"interior (?:optimum|solution)"
    A_BOUNDARY = r"(?:boundary) (?:optimum|solution)"
    INCREASING = r"an? (?:strictly )?increasing function of (?:the temperature|τ)"
    DECREASING = r"a (?:strictly )?decreasing function of (?:the temperature|τ)"
    FACTOR = r"by a factor(?: of)?"
    AS_BAD = r"as (?:bad|large|high|big) as"
    WE_PICK = r"we (?:therefore |thus |would )?select"
    PICKED = r"(?:the one )?(?:selected|chosen|picked)|the winner"
    PREDICTS = r"predicts?"
    EVERYWHERE = (r"everywhere|(?:at|for|on) (?:both|each|every|all)(?: two| three| four)?"
                  r" (?:data )?(?:points?|observations?|inputs?)")
    PERFORMS = r"do(?:es)?|performs?|fits?|fares?"
    BEATS = r"beats?|outperforms?|improves? (?:up)?on"
    LOSES = r"loses? to|underperforms?|(?:is|are) (?:beaten|outperformed) by"
    WINS = r"wins"
    TIES = r"ties?|(?:is|are) tied"
    TIES_WITH = r"(?:ties?|(?:is|are) tied)(?: with)?|match(?:es)?"
    IN_RISK = rf"in (?:terms of )?{_IN_SAMPLE}(?:risk|mse|(?:mean squared )?error|loss)"
    EXCEEDS = r"exceeds?"
    COINCIDE = r"coincide|agree|tie"
    DIFFER = r"differ"
    LIES = r"is attained|is|are|lies?|sits?|falls?|occurs"
    INTERIOR = (r"(?:an )?interior(?: point)?(?: (?:to|of) the simplex)?"
                r"|(?:strictly )?(?:inside the simplex|in the interior(?: of the simplex)?)")
    BOUNDARY = r"(?:(?:on|at) the boundary|a boundary (?:point|optimum))(?: of the simplex)?"
    VERTEX = r"(?:at )?a (?:vertex|corner)(?: of the simplex)?"
    NOT_BUT = r"(?:, ?)?(?:rather than|(?:and )?not)"
    RISES = r"rises?|increases?|grows?|go(?:es)? up|(?:is|are) (?:strictly )?increasing"
    FALLS = (r"falls?|decreases?|drops?|shrinks?|declines?|go(?:es)? down"
             r"|(?:is|are) (?:strictly )?decreasing")
    STEADILY = r"steadily|monotonically|strictly"
    RAISES = r"raises|increases"
    LOWERS = r"lowers|decreases|reduces"

    # How much.
    MUCH = r"much|far|well|slightly|strictly|even|still|a (?:little|bit)|by far|clearly|just"
    LESS = r"less|lower|smaller"
    MORE = r"more|higher|larger|greater|bigger"
    LEAST = r"least|lowest|smallest"
    MOST = r"most|highest|largest|greatest|biggest"
    BETTER = r"better|more accurate"
    WORSE = r"worse|less accurate"
    BEST = r"best|most accurate"
    WORST = r"worst|least accurate"
    AMONG = rf"(?:of|among) (?:the (?:two|three|four)(?: {_ONE}s)?|the {_ONE}s|all)"
    NO = r"no"
    BELOW = r"below|under"
    ABOVE = r"above|over"
    AT_MOST = r"at most"
    AT_LEAST = r"at least"
    AS_GOOD = r"(?:just |exactly )?as (?:good|well|accurate) as"
    EQUAL_TO = r"(?:exactly )?(?:equal to|the same as|identical to)"
    SAME = r"(?:exactly )?(?:the same|equal|identical|tied)"
    DIFFERENT = r"different|unequal"
    EQUALLY_GOOD = r"equally (?:good|well|bad(?:ly)?|accurate)"
    EVENLY = r"evenly|equally"
    POSITIVE = r"(?:strictly )?positive|non-?zero"
    THE_WHOLE = r"all(?: of)?(?: the| its)?|full"
    OF_THE = r"of (?:the|its)"
    ABOUT = r"about|approximately|roughly|around|≈"
    EXACTLY = r"exactly|precisely|only|just"
    NUMERAL = r"[-−]?\d{1,15}(?:\.\d{1,30}|/[1-9]\d{0,14})?(?![.,/]?\d)"
    PERCENT = r"%|per ?cent"
    SPELT = r"(?:(?:an?|one|two|three|four)[ -])?(?:half|thirds?|quarters?|fifths?)|zero|one|two"
    HALF = r"half"
    TWICE = r"twice|double"
    TIMES = r"times"
    UNITS = rf"units?(?: of {_IN_SAMPLE}risk)?"

    # At what temperature.
    AT = r"(?:at|with|for|when|taking|using)(?: (?:an? |the )?(?:temperature|weights?))?"
    AT_TEMPERATURE = r"(?:at|with|for) (?:a )?temperature(?: of)?"
    AT_THAT = r"at (?:th(?:at|is)|the same) (?:temperature|value of τ|τ)"
    AT_BEST = r"at the (?:best|optimal) temperature"
    AT_EVERY = (r"(?:at|for) (?:every|all|any) (?:positive )?(?:temperatures?(?: τ)?|τ)"
                rf"|(?:whatever|regardless of) {_HEAT}")
    IN_THE_LIMIT = r"in the limit(?: as| of)?"
    FOR_EVERY = r"(?:at|for) (?:every|all|any)(?: temperature)?"
    TO_ZERO = rf"as {_HEAT} (?:tends|goes|falls|decreases) to (?:zero|0)"
    TO_INFINITY = rf"as {_HEAT} (?:tends|goes|grows) to infinity"
    WARMING = rf"as {_HEAT} (?:rises|increases|grows|goes up)|as we (?:raise|increase) {_HEAT}"
    COOLING = rf"as {_HEAT} (?:falls|decreases|drops|shrinks)|as we (?:lower|decrease) {_HEAT}"
    WITH_HEAT = rf"(?:with|in) {_HEAT}"
    HEATING = rf"(?:raising|increasing) {_HEAT}|a (?:higher|larger) (?:temperature|τ)"
    CHILLING = rf"(?:lowering|decreasing|reducing) {_HEAT}|a (?:lower|smaller) (?:temperature|τ)"


NUMBERS = {
    **{word: k for k, word in enumerate(_CARDINALS.split("|"))},
    **{word: k for k, word in enumerate(_ORDINALS.split("|"))},
    **{"a": 1, "an": 1, "half": 2, "quarter": 4},
}


class Backdrop(Enum):
    """What the words around a claim about the data may speak of."""

    # A clause that stands by itself, and so puts no condition on the next.
    STATEMENT = (
        rf"(?:(?:{_SO}|here|then|since|because|and|but),? )*(?:(?:for (?:{_ONE} \d|§),? )?"
        rf"(?:the|its?|their|they|both|each|neither|we|take|let|{_ONE}|§)(?!\w)(?!.*{_PART}).*"
        r"|(?:comput|calculat|compar|evaluat|squar|substitut|work)\w*ing "
        rf"(?!.*{_PART})[^,]*$)")
    LEAD_IN = r"(?:comput|calculat|compar|evaluat|squar|substitut|work)\w*ing [^,]*"
    FURTHER = (r"(?:,? ?(?:and|while|whereas)|, (?:although|though|it|this|we|meaning|making)) "
               r"(?!.*\b(?:only|there|except|when|at least)\b)(?=(?:[^ ,]+,? ){3})")
    # Something is done, by a verb that is not known to leave the data alone or to a part of them.
    DIRECTED = (
        r"^\s*(?:(?:now|next|then|first|finally|but|and),? )*(?:(?:we|let us|let['’]s) "
        rf"(?:(?:now|next|then|first|also|can|will|may|\w+ly) )*(?:(?!{_LEAVES})\w+|.*{_PART})"
        rf"|(?!{_NO_VERB})(?:(?!{_LEAVES})\w+(?<![^s]s)(?<!ly)|(?=.*{_PART})\w+(?: at)?) "
        r"(?:the|an?|its?|them|each|every|all|both|only|everything)\b)")
    # Words that are not understood may have changed these, or turned to others.
    OF_DATA = (
        r"(?<!this )(?<!these )(?<!our )(?<!each )(?<!every )(?<!both )\b(?:observation|outcome"
        r"|response|target|label|point|data|dataset|sample|figure|measurement|day|week|month|year"
        r"|exercise|decide|mistake)s?\b")
    MIXING = (rf"\b(?:mix|blend|combin|averag|aggregat|pool|interpolat)\w* (?:them"
              rf"|the {_ONE}s|the two|§)")
    A_METHOD = rf"{_MIXTURE}|select|averag|least[ -]squares|stacking|weighting|methods?|procedures?"
    A_CANDIDATE = rf"{_ONE}|individual"
    # Anywhere in a sentence, these may take back what it seems to assert.
    HEDGE = (
        rf"\?|[\"“”]|\b(?:if|unless|provided|whether|were|might|could|suppos\w+"
        r"|would(?! (?:choose|pick|select))|argues?|believes?|refute|deny"
        r"|assum\w+|says?"
        rf"|said|claim\w*|thinks?|thought|seems?|{_UNTRUE}|{_ERROR}(?<!error)|true"
        r"|not (?:so|the case)|in general|generally|always|usually|typically|often|sometimes"
        r"|asymptotically)\b")
    # From here until a formula gives data, claims may be of something else, or only quoted.
    UNSETTLING = (
        r"\b(?:suppos\w+|imagin\w+|pretend\w*|assum(?:e|ing)|instead|another|new|fresh|what if|were"
        r"|different (?:data|sample|example|problem|set|pair)|(?:second|next|other) (?:data|sample"
        r"|example)|(?:drop|remov|delet|omit|exclud|add|append|replac|swap|exchang|relabel|renumber"
        r"|chang|shift|rescal|scal|doubl|halv|perturb|corrupt|restrict|refit|retrain|modif|correct"
        r"|revis|updat|recalibrat|debias|subtract|multipl|flip|revers)(?:e|y|[pt]?ing|ying"
        r"|[pt]?ed)?"
        r"|outlier|true or false|which of|statements?|claims?|students?|wrong|false"
        rf"|incorrect|pitfalls?|misconceptions?|in general|consider an?|a (?:third|fourth) {_ONE}"
        r"|only the|(?:first|last) (?:two |three )?(?:observation|point|round)s|tomorrow|later"
        r"|next (?:day|week|month|year)|after)\b|(?<!^)(?<!we )\bnow\b"
        rf"|^\s*(?:if|when(?! §)|on (?!th)|for (?:an?|other|large|small)\b)[^§]*$")
    QUOTING = r"true or false|quiz|mistakes?|pitfalls?|misconceptions?|fallac|find the|spot the"
    OTHER_DATA = (r"population|held-out|hold-?out|\btest|validat|out[- ]of[- ]sample|leave-one"
                  r"|generali[sz]ation|(?:true|expected) (?:risk|loss|error)|\bround\b|\brounds")
    OTHER_LOSS = (
        r"\b(?:absolute|mae|rmse|root[- ]mean|hinge|pinball|huber|zero-one|0[-–/]1|misclassif\w+"
        r"|cross-entropy|log(?:arithmic)?[ -](?:loss|score)|likelihood|accuracy|penal\w+|aic|bic"
        r"|(?:summed|total|cumulative|weighted|half(?: the)?)(?: mean)?(?: squared)? (?:loss|error)"
        r"|(?:risk|loss)\b[^.]* (?:sum of|total)"
        r"|(?:sum of|total)[^.]* as (?:the |our )?(?:risk|loss))")
    SQUARED_LOSS = r"squared[ -](?:error )?loss|mean squared error"
    OTHER_FIT = (r"unconstrained|unrestricted|ordinary least|\bols\b|intercept|affine|ridge|lasso"
                 r"|regulari|(?<!non)(?<!non-)negative|\bregress\b|nnls"
                 r"|(?:no|without)(?: \w+)? constraint|non-?negative least|linear combination")
    OTHER_SCALE = r"inverse temperature|learning rate|(?:unequal|non-?uniform) prior"
    ANY_OPTIMUM = r"^(?!.*simplex).*\bth(?:e|is) optimum"
    AFFINE = r"(?:sum|add)\w*(?: up)? to (?:one|unity|1|§)"
    SIMPLEX = r"simplex|convex combination|non-?negative"
    FITTED = r"least[ -]squares|stack(?:ing|ed)|optim|minimi|minimum|best (?:weight|mix|comb|conv)"
    HEATED = r"exponential|temperature|gibbs|softmax|τ"
    UNIFORM = r"(?:equal(?:ly)?[ -]weight|uniform weight|(?:simple|plain|uniform) averag)|averaging"
    OTHER_MIXTURE = (r"\bstar\b|q-aggregat|progressive|hedge|online|inverse|bayesian|median"
                     r"|\bprior weights? (?:on|of)|\b(?:put|give|place|assign|use|take|choose|try"
                     r"|mix|combine)\b(?! exponential).*(?:weight|proportion|ratio)"
                     rf"|(?:fixed|arbitrary|any|an?) (?:weights|{_MIXTURE})")
    TEMPERATURE = r"temperature|τ|\bcold|\bhot|\bwarm|\bcool"
    STRUCK = r"~~|<(?:del|s|strike)\b|\\(?:sout|st|xout|cancel)\b"


_EXTREME = r"(?:m(?:in|ax)im|optim)"
_OVER = (r"(?: (?:over|in|on|for|with respect to|w\.r\.t\.)(?: all| the (?:\w+ ){0,2}?)? ?§)?")
_THING = r"(?:(?:the|this|that|our|its) (?:[\w-]+ ){0,3}?(?:[\w-]+|§)|it|this|§)"


class Optimal(Enum):
    """Words for the optimum of a formula."""

    ANY = rf"{_EXTREME}|best|smallest|least|lowest|largest|greatest|highest|peak|tightest"
    LEAST = r"minim|smallest|least(?![ -]squares)|lowest"
    GREATEST = r"maxim|largest|greatest|highest|peak"
    PLACE_BEFORE = (
        rf"(?:(?:{_EXTREME}i[sz]ed|(?:is|are|becomes) (?:smallest|least|lowest|largest|greatest"
        rf"|highest|tightest|m(?:in|ax)imal)|peaks|(?:m(?:in|ax)im|optim)um(?: value)?"
        rf"(?: of {_THING})?"
        rf"|(?:smallest|least|largest|greatest) value(?: of {_THING})?){_OVER}(?: \w+ly"
        rf"| therefore| thus)?"
        r"(?: (?:occurs|lies|is(?: \w+)? (?:attained|reached|achieved)|is|§,? (?:attained"
        r"|reached)))?"
        r"(?: therefore| thus|,(?: attained| reached)?| §)?"
        r" (?:at|when|by|for)(?: (?:choosing|taking|setting|the (?:choice"
        r"|point|value|rate)))?"
        rf"|(?:{_EXTREME}i[sz]er|optimum)(?: of {_THING})?{_OVER} is(?: \w+| given by)?"
        rf"|(?:best|optimal|{_EXTREME}i[sz]ing) (?:[\w-]+ ){{0,2}}?(?:[\w-]+|§)(?: (?:of"
        rf"|for) {_THING})?"
        r" is(?: therefore| thus| then| given by)?"
        rf"|{_EXTREME}i[sz]ing(?: {_THING})?{_OVER},? (?:gives|yields|leads to|we (?:get|find"
        rf"|obtain))"
        rf"|\bto {_EXTREME}i[sz]e {_THING}{_OVER},? (?:we )?(?:take|choose|set|pick)"
        r"):? $")
    PLACE_AFTER = (
        rf",? (?:which |that |to |in order to )?(?:\w+ly |then )?{_EXTREME}i[sz]es? "
        r"(?:(?:the|this|that|our) (?:[\w-]+ ){0,2}?[\w-]+(?: §)?|it|this|§)"
        r"(?=[.,;:]|$| (?:and|over|in|on|with|above)\b)"
        r"| is (?:optimal|the (?:unique |global )?m(?:in|ax)imi[sz]er(?: of §)?)(?=[.,;:]|$)")
    VALUE_BEFORE = (
        r"\b(?:the|its|whose|with(?: a)?) (?:global )?"
        r"(?:m(?:in|ax)im(?:um(?: value| risk)?|al value)"
        rf"|(?:smallest|least|largest|greatest) value)(?:(?: of {_THING})?{_OVER}"
        r" (?:is|equals)(?: therefore| thus| then)?|(?<=value)(?: of)?) $"
        r"|\b(?:has|attains|reaches) its m(?:in|ax)imum(?: of)? $")
    VALUE_AFTER = (r" ?(?:$|[.;]|,? (?:and (?:it )?is |which is )?(?:attained|reached|achieved"
                   r"|at)\b)")
    OBJECTIVE_BEFORE = (
        r"\b(?:function|bound|expression|quadratic|parabola|objective|risk|variance)(?: is)? $"
        rf"|(?:{_EXTREME}(?:i[sz](?:e|ing|er of)|um of)|(?:al|um|est|least) value of) $")
    OBJECTIVE_AFTER = (
        rf",? (?:which )?(?:is (?:\w+ly )?(?:{_EXTREME}i[sz]ed|smallest|least|largest|greatest)"
        rf"|peaks"
        r"|(?:has|attains|reaches|takes) (?:its|a) )")
    A_RANGE = r"\b(?:over|on|in|for|to|where|within)(?: all| the interval| the range)? $"
    SET = r"\b(?:over|on|in|within) $"
    OVER = r"\b(?:over|on)(?: all)? $"
    UNIT_RANGE = r"\b(?:over|on|in) the (?:simplex|unit interval)"
    CONFINED = (r"\b(?:over|on|within) (?:the|this|that|these|all|positive|non-?negative) "
                r"(?!§|(?:interval|range) §|right|left|other|real|(?:first|second)\b)|\bbetween\b"
                r"|\b(?:at most|at least|cannot exceed|must|restricted|limited|allowed)\b")
    NAMED = (
        r"\b(?:the|this|its|our) ((?:[\w-]+ ){0,2}?[\w-]+) (?:is (?:\w+ly |therefore |thus |then )?"
        rf"(?:{_EXTREME}i[sz]ed|smallest|least|lowest|largest|greatest|highest)|peaks|attains"
        rf"|reaches)"
        rf"|{_EXTREME}(?:i[sz](?:es?|ing|er of)|um of) (?:the|this|its|our) "
        rf"(?:[\w-]+ ){{0,2}}?([\w-]+)"
        r"(?=[.,;:]|$| (?:§|and|over|in|on|with|gives|yields|is|we|above))")
    A_FORMULA = (r"bound|side|rhs|expression|function|sum|quadratic|parabola|objective|quantity"
                 r"|risk"
                 r"|polynomial|curve|formula|loss|it")
    # Words with no formula may have changed the function, or left only some points to choose from.
    CHANGED = r"\b(?:tr(?:y|ied)|ridge|regulari\w+|penal\w+|grid|extra|further|round\w+)\b"
    LOOSE = (
        r"\b(?:best|optimal) (?!(?:(?!is )[\w-]+ ){0,2}?(?:§|rate|weight|choice|value|step"
        r"|temperature|size|parameter|tuning))[\w-]+ is §|"
        r"\b(?:local\w*|relative|an? (?:\w+ )?m(?:in|ax)im\w+|order|up to|rough\w*|approximate\w*"
        r"|about|near\w*|essential\w*|asymptotic\w*|constants?|integers?|whole|grid|among|tried"
        r"|listed"
        r"|table|practice|empirical(?:ly)?(?! risk)|subject to|constrain\w+|unconstrained|if"
        r"|would|large|small"
        r"|not|never|ignor\w+|neglect\w*|(?:first|second|last|other|each) (?:\w+ )?(?:terms?"
        r"|factor|part)"
        r"|numerator|denominator|left|absolute|magnitude|instead|penal\w+)\b|\?")


class Phrase(Enum):
    """Wording that shapes a sentence, and that no later stage hears of."""

    # Someone else supposes it, or nobody does.
    ASCRIBED = (
        r"(?:^\s*|, |\()(?!for |in |on |to |with |as |thus )(?:(?!\bwe\b)[^,;§])*"
        r"\b(?:[a-z]{3,}s|they|people|some|many|al\.|\d{4}\)) (?:\w+ly |often |sometimes )?"
        r"(?:assume|suppose|take|set|put|choose|define)d?\b(?! of\b)(?:(?!\bwe\b)[^;])*$"
        r"|\b(?:assumes|supposes|according to [a-z]+(?= ?[,(]| et)"
        r"|(?:may|might|can|could) (?:happen|be) that)\b(?:(?!\bwe\b)[^;])*$")
    WITNESS = r"\bthere (?:is|exists)(?: an?| any| some)?(?: \w+)? $"
    # Before data, it deduces nothing.
    POSSESSED = r"(?:[^;]*, and |\s*(?:here |suppose |say )?)we have\b"
    OBEYS = r"\bsatisf\w+"
    EVERY = r"^\s*(?:every|any)\b"
    EACH = r" (?:every|any|each|all) [a-z]"
    EQUIVALENT = r",? (?:(?:holds )?(?:if and only if|iff)|is equivalent to|means(?: that)?):? ?"
    SOLVING = (r"\b(?:solv(?:e|es|ing)|setting(?!:)|equat(?:e|ing)|first-order|to zero)\b"
               r"|\b(?:equation|roots of|solutions of)(?: is| of)?:? $")
    # Only a denial of this very formula excuses it.
    DENIED_BEFORE = (
        rf"(?:{_NOT}(?: \w+ly| always| in general| even)?(?: (?:true|the case|hold|follow|imply"
        r"|mean|say|claim|conclude|assume|expect|have|give|get|write|guarantee|satisfy|require|be"
        r"|equal"
        r"|establish|show)\b(?! (?:to|time|much|many)\b)(?:, [\w ]{1,20},)?[^,;:]*(?<=that)?:?)?"
        rf"|\b(?:whether|rather than|instead of|neither|nor|no reason)\b[^,;:]*"
        r"|\b(?:unless|except (?:when|if|for|at)|without (?:assum|suppos|requir)ing(?: that)?)"
        rf"|\b{_UNTRUE} (?:that|to \w+(?: that)?):?|\bdisprove(?: that)?"
        rf"|\b(?:common|typical|frequent|usual|classic|tempting) {_ERROR}\b[^;]*"
        r"|\btempt\w+ to\b[^;]*"
        rf"|\b(?:the|a|this) (?:{_UNTRUE}|erroneous) (?:claim|formula|identity|equation|step|rule)"
        r"(?: is| that)?:?|\b(?:wrongly|incorrectly|mistakenly|erroneously)\b[^;]*"
        r"|\b(?:students?|someone|beginners?|a colleague|a friend) (?:\w+ )?(?:writes?|wrote"
        r"|claims?|says?|argues?|comput\w+|calculat\w+|report\w*|obtain\w*|gets?|finds?"
        r"|conclude\w*)\b[^;]*"
        r"|\b(?:might|may|could) (?:think|expect|guess|hope|believe)\b[^;]*)"
        r" ?(?:§ (?:and|or) )?$")
    CORRECTING = (
        r"\b(?:correct(?:ly|ed)?|actually|in fact|should be|so|thus|hence|therefore|because|since"
        r"|but|although)\b")
    DENIED_AFTER = (
        rf"[\s,(]*(?:which |that |this |but this )?(?:\w+ly )?"
        rf"(?:(?:is|are|would be) (?:\w+ly )?{_UNTRUE}"
        r"|a contradiction|(?:is|are|does|do|need|will|may|would(?! (?:choose|pick"
        r"|select))) ?(?:\w+ly )?(?:not|n['’]t|never"
        r"|no longer) (?:\w+ly |always |in general )?(?:hold|follow|be |true|correct|right|valid"
        r"|so\b|the case|possible|an identity|satisfied|guaranteed|justified|required|assumed)"
        r"|cannot (?:hold|be)|(?:can |may )?fails?\b|holds only|only holds|requires"
        r"|(?:is true |holds )?(?:only if|only when|if and only if|iff|exactly when))|[^;]*\?\s*$")
    END_OF_PHRASE = r":|\b(?:is|are|equals|was|were)\b"
    MAIN_CLAUSE = r" (?:the|we|it|its|this|these|their|there|each|both|one)\b"
    JOINED = r"(?:[\s,§]|\b(?:and|or|that|also|let|with)\b)*"
    LIST_GOES_ON = r"\s*(?:,\s*)?(?:(?:and|or|then|we|the|what|which)\b|§)"
    PROPERTY = r" (?:is (?:\w+ly )?(?:m\w+mi[sz]ed|convex|concave)|has|attains|satisfies)\b"
    AFTERTHOUGHT = (r"^[^,;]*(?<!and )(?<!but )(?<!while )\b(?:when|if|at|for|with)\b[^,;]*$"
                    r"|\bwhere\b[^;]*$|^[ ,]*(?:if|for|when)\b[^,;]*$")
    UNIVERSAL = r"[ ,(]*(?:for|when|whenever|if)?(?: ?(?:for )?(?:all|every|each|any))?[ ,]*"
    LIMIT = r"[ ,]*as "
    ALTERNATIVE = r"[^,;§]*\bor\b[^,;§]*"
    QUALIFIED_AFTER = (
        r"[\s,)]*(?:otherwise|else(?:where)?|(?:if|when|whenever|until) (?!§)|unless|eventually"
        r"|or in §|only\b|under §|except|for (?:some|most|large|small|sufficiently|almost|at least"
        r"|infinitely)|with (?:high )?probability|approximately|on average|up to|in the limit"
        r"|asymptotically)"
        # Something is done to the formula itself.
        r"| (?:is|are|was|were) (?:\w+ly |now |then )?(?:(?:not|never|no longer) \w+ed\b"
        r"|(?!satisf|assum|suppos|impos|requir|need|fix|us|obtain|verif|prov|defin|call)"
        r"\w+ed[.,;])")
    QUALIFIED_BEFORE = (r"\b(?:either|otherwise|for (?:some|most|large|small|sufficiently|odd|even)"
                        r"|with (?:high )?probability|at least one|usually|often"
                        r"|unless|except|one of|up to|ignoring"
                        r"|(?:if|when|whenever) \w+ § (?!holds|is |are |and |or )[a-z]+[^§,;]*(?=,)"
                        r"|for (?:each|every|all|any) \w+ § (?:that|who|which)|absorbing"
                        r"|dropping|neglecting|omitting)\b[^;]*$|\b(?:never|goal|aim)\b[^;,§]*$"
                        r"|^\s*(?:ideal|asymptotic|typic|norm|occasion|eventu|optim|hypothetic)"
                        r"(?:al)?ly\b[^;§]*$|^\s*(?!th(?:is|at)|it)\w+ means(?: that)? $"
                        r"|\bwe (?!add|impos|enforc|us|ha|need|mak|assum|consider|get|obtain|keep)"
                        rf"\w+ the (?:\w+ )?{_PREMISE}(?: that)? $")
    # After a formula with an index or an argument, anything but "for every candidate".
    NARROWED = (
        rf" (?!{_GOES_ON}|(?:for|on|into|such|hence|therefore|holds?|yields?|implies|leads?"
        r"|becomes?|denotes?|represents?|throughout|everywhere|always|respectively|exactly|from|of"
        r"|instead|(?:in|at) (?:all|every|each|any|general|terms|place|§)|subject|under)(?!\w))"
        r"(?!measures? |counts? |stands? )[a-z]|[\s,]*(?:on|over|near) (?!the (?:left|right|other))"
        r"|[\s,]*for (?!§|example|instance|\w+ity\b|short"
        r"|(?:all|every|each|any)(?: of them| \w+)?(?: §)? ?"
        r"(?:$|[.,;:]|(?:and|then|with|the|we)\b))")
    NAMING = r"\bwrit(?:e|ing) (?:§ for [^§]*)*$"  # Here "for the loss" limits nothing.
    END_OF_SENTENCE = (r"(?<!\b[a-z]\.[a-z])(?<!\b[Ee]q)(?<!\bcf)(?<!\bvs)(?<!\bal)"
                       r"[.?!][\"”’)]*(?:\s+(?![a-z\s])|$)")
    END_OF_PROOF = (r"[∎□■◻]|\\(?:(?:black)?square|box|qed)\b|\bq\.?e\.?d\b"
                    r"|(?:complet|finish|end)\w+ the proof")
    TITLE = (r"[\d. ]*(?:worked |a |an )?"
             r"(theorem|lemma|proposition|corollary|claim|fact|proof|solution|example)\b")
    EXAMPLE = r"example"
    # A trait counts only between words that cannot change its sense.
    PREDICATE = r" (?:be|is|are|as) ([^§.;:]*)"
    SAID_OF = r" (?:be|is|are) ([^§.;:,]*§?)| (\w+)(?:[.,]|$)"
    ANY_SUCH = r"\b(?:any|every|each|all) ((?:[\w-]+ ){1,3})$"
    UNREMARKABLE = (
        r"\b(?:vectors?|matrix|matrices|scalars?|functions?|variables?|random|constants?|fixed|two"
        r"|given|integers?|square|positive|non-?negative|independent|sequences?|of|some|column)\b")
    ON_A_CONDITION = r"\b(?:given|conditional\w* (?:up)?on|within|under) [^,]*,[^.]*$"
    PARTING = r"\b(?:n?or|let|for)\b"
    ON_SO_MANY = r"[^§.;]* (?:on|over) (?:the )?§(?: and §)? [a-z]+s\b"
    NEXT_SUBJECT = r",|\band\b"
    HEDGED = r"\b(?:not?|unless|whether|except|n?or|neither)\b[^,;]*$|\b(?:of|between) $"
    BEFORE_A_TRAIT = rf"(?:^|,|\b{_PLAIN}) ?$"
    OF_THE_SUBJECT = rf"(?:{_KIND},? )*"
    HAS_MOMENT = (rf"§,? (?:ha(?:ve|s)|(?:(?:be|is|are) (?:{_KIND} )+)?with) "
                  rf"(?:{_MOMENT} (?:§|zero),? (?:and )?)*(?:finite )?{_MOMENT} $")
    AFTER_A_TRAIT = (
        r" ?(?:$|,|(?:and|with|then|random|real|standard|normal|identically|integers?|numbers?"
        r"|scalars?|constants?(?! \w)|(?<!independent )variables?|parameters?|errors?|weights?"
        r"|temperature|copies|samples|draws|observations|forecasts)\b)")
    LIMITED = r"\b(?:given|conditional\w*|or|only|except|unless|if)\b|^ of\b"
    VECTOR = (
        r"\b(?:vectors?|matrix|matrices|operators?|projections?|hessian|jacobian"
        r"|invertible|(?:semi-?)?definite)\b|\b(?:symmetric|orthogonal|diagonal)\W*$")
    # These do not multiply as reals or matrices do.
    FOREIGN = r"\bcomplex\b|(?<!data )\bsets\b"
    A_MATRIX = (r"(?:^|,|\b(?:with|where|let|ha(?:s|ve)|zero and)) ?"
                rf"((?:{_OF_A_MATRIX}[, -]+)+)matri(?:x|ces) $")
    IS_A_MATRIX = (rf" (?:be|is|are) ((?:{_OF_A_MATRIX}[, -]*?)+(?: matri(?:x|ces))?)"
                   r"(?: ?$|[.,;:]| (?:and|with|then)\b)")
    A_FUNCTION = rf"\b(?:an?|the|any|for|of) (?:{_OF_A_FUNCTION},? )+$"
    IS_A_FUNCTION = (rf" (?:be|is|are)(?:,? {_OF_A_FUNCTION})+"
                     r"(?= ?$|[.,;:]| (?:and|with|then)\b)")
    A_LAW = rf"\b{_A_LAW} $"
    IS_A_LAW = (rf"(?:(?: on §| over the \w+)?(?: (?:be|is|are|denotes?) {_A_LAW}|, {_A_LAW})"
                r"|(?: be| is| lies?)? (?:in|on) the (?:probability |unit )?simplex)"
                r"(?= ?$|[.,;:]| (?:and|with|then|on|over)\b)")
    FULL = (rf"(?: (?:be|is) {_A_LAW})?(?: on §| over the \w+)? with (?:full support"
            r"|(?:strictly )?positive (?:entries|weights|masses))[.,]")
    UNIFORM_PRIOR = (r"\b(?:(?:with|for|under|take|taking) (?:an?|the) (?:uniform|flat) prior"
                     r"|(?:if|when|suppose(?: that)?|and) the prior (?:§ )?is uniform)(?=,| and)")
    # The formula after these words is where the one before them lies.
    LYING = (rf"(?: (?:be|is|are)(?: {_KIND})*| that| which)?"
             r"(?: (?:(?:with|tak(?:es?|ing)|ha(?:s|ve))(?: its| their)? values|lies?|lying))?"
             r" in(?: the (?:interval|range))? ")
    GOVERNED = r"\b(?:of|at|for|with|to|on|by|from|in|between|than|not?|times|plus|minus) $" \
        r"|\bof (?:the|an?|each|its) (?:[\w-]+ ){1,2}$"
    COUNTED = r" (?!\w*(?:times|ways|less|plus|thus|ss)\b|holds|follows|gives|means)[a-z]{3,}s\b"
    SIZED = r"\b(?:an?|the) § (?:[a-z-]+ ){0,3}(?:matrix|vector)"
    CAPITALS = r"\b(?:capital|upper-?case)\b.*\bmatrices"
    SUBJECT = r",? (?:which )?(?:vanishes|is zero|is m\w+mi[sz]ed) (?:at|when) $"
    NUMBERED = (
        r"\b(?:candidate|model|expert|forecast|observation|row|step|example|equation|eq\.|section"
        r"|table|figure|theorem|lemma|exercise|case|round|at)s? [\d.]+(?:(?:, | and )\d+)*"
        r"|\d+ (?:decimal|digit|place|sig)|\b(?:the|these|all) \d+ [a-z]+s\b")
    # Words that carry an argument along, and can put no condition on a symbol.
    NEUTRAL = (
        r"\b(?:a|algebra|all|also|an|and|any|arbitrary|be|by|each|every|expand\w*|finally|following"
        r"|follows|for|get|gives|has|have|hence|holds?|identity|in|indeed|inequality|is|it|let"
        r"|moreover|note|now|numbers?|obtain|on|one|particular|real|reals|satisfies|simplex"
        r"|simplifying|so|that|the|then|therefore|thus|we|weights|with)\b")
    SCALED = r"%|percent|×|thousand|million|\b(?:of|on|for|at|in|to|from|with|by|vs\.?|log)\s*§"


WORDS: dict[object, str] = {
    # The role of a formula.
    (Role.SUPPOSED, Reach.FAR):
        r"let(?! us|'s|’s| me)|letting|consider|suppos\w+|assum(?:e[sd]?|ing)|imagine|impos\w+"
        r"|(?<!this )(?<!that )(?:assumptions?|hypothes[ie]s)"
        r"|restrict\w*|throughout|there (?:is|are|exists?)(?! the )",
    (Role.DEFINED, Reach.FAR): r"(?:re)?defin(?:e|ed|es|ing)|denot\w+|abbreviat\w+|introduc\w+",
    (Role.DEDUCED, Reach.FAR):
        r"so(?! that)|thus|hence|therefore|consequently|then|clearly|impl(?:y|ies|ying)|deduce"
        r"|derive|conclude|shows?|prove[sd]?|rearranging|equivalently|we have"
        r"|one has|=>|by (?:the )?(?:lemma|theorem|proposition|corollary)",
    (Role.DEDUCED, Reach.CLAUSE):
        r"gives?|giving|yield\w*|obtain\w*|gets?|finds?|becomes?|leads?|simplifies|reduces|arrive"
        r"|results? in|follows(?! an?\b)",
    (Role.PLAIN, Reach.FAR):
        r"because|since|recall|not(?:e|ing|ice)|observe|but|whereas|using|as follows|given by",
    (Role.PASSING, Reach.CLAUSE): r"if|iff|when|whenever|until|provided|in case|as long as",
    (Role.SUPPOSED, Reach.CLAUSE):
        r"subject to|s\.t|such that|constraints?|conditions?|requir\w+|satisfying"
        r"|(?:that|which|to) satisf\w+|want|wish",
    (Role.NOTED, Reach.CLAUSE): r"where|(?<!can )writ(?:e|ing)",
    (Role.PASSING, Reach.NEAR):
        r"(?<!arrive )(?<!arrives )(?<!arriving )at(?! most| least| this | once)"
        r"|(?<!this )(?<!that )(?<!either )(?<!which )(?<!any )case"
        r"|against|test(?:s|ing)?(?= §| whether| that| if)",
    (Role.SUPPOSED, Reach.NEAR): r"set|put|try|take|taking|choose|choosing|pick|fix|fixing",
    (Role.NOTED, Reach.NEAR):
        r"for|with|given(?! by| as| in)|under|start(?:s|ing)? from|initiali[sz]\w+"
        r"|(?:see|observe|receive|reveal|suffer|incur|pay|play|learn|choose|pick|assign)s?"
        r"(?= (?!that|from|how|why)[a-z])",

    # What is said of symbols.
    Trait.RANDOM: r"(?<!non-)(?<!not )\b(?:random|drawn|sampled|estimated|distributed|stopping"
                  r"|poisson|rademacher|gaussian)\b",
    Trait.RENAMED: r"(?:.*\blet|\s*here) § (?:be|is|denotes?) (?:the|an?|any) ",
    Trait.CHANGED:  # As the object of a verb, or as a subject after "now" or the like.
        rf"(?:\s*|.*\b(?:we|us|now|then|next|after) ){_ACTS}"
        r"(?: (?:the \w+ of|\w+ (?:to|from)|§ (?:to|from|and)))? §"
        r"(?:(?<=ing §)|(?! (?:are|be|can|will|may|must|\w+ed|\w+(?<!ward)s)\b))"
        rf"|(?:.*\b(?:now|then|next|suppose|if)(?: that)?,? § |.*§ (?=\w+ (?:now|then) ))"
        rf"(?:(?:is|are|gets)(?: now| then)? {_ACTS}(?<=ed)\b|{_ACTS}(?:(?<=es)[.,]|(?<=s) by ))",
    Trait.VARYING: r".*§ (?:(?:be|is) a function of|depends? on|grows?|var(?:y|ies) with)\b",
    Trait.CONSTANT: r"\b(?:constants?|fixed|deterministic|non-?random)\b",
    Trait.INDEPENDENT: r"\b(?:independent|i\.?i\.?d)\b",
    Trait.UNCORRELATED: r"\b(?:uncorrelated|pairwise independent)\b",
    Trait.BINARY: r"\b(?:bernoulli|binary)\b",
    Trait.POSITIVE: r"\bpositive\b",
    Trait.NONNEGATIVE: r"\bnon-?negative\b",
    Trait.NEGATIVE: r"\bnegative\b",
    Trait.SYMMETRIC: r"symmetric",
    Trait.SEMIDEFINITE: r"positive[- ]semi-?definite|covariance|precision|correlation",
    Trait.DEFINITE: r"positive[- ]definite",
    Trait.ORTHOGONAL: r"ortho(?:gon|norm)al.* matri",
    Trait.CONVEX: r"\bconvex\b",
    Trait.CONCAVE: r"\bconcave\b",
    Trait.PARTICULAR:
        r"\b(?:let|choose|pick|fix|some|one|there (?:is|exists)|particular)(?: an?)?(?: \w+)? $",
    Trait.MEAN: r"(?:value|expectation|mean) $",
    Trait.DEVIATION: r"deviation $",
    Trait.VARIANCE: r"variance(?: matrix)? $",
    Trait.ON_FIRST: r"(?:[\w ]* weight)? (?:on|of|to) (?:the )?(?:\w+ 1\b|first|f_\{?1)",
    Trait.ON_SECOND: r"(?:[\w ]* weight)? (?:on|of|to) (?:the )?(?:\w+ 2\b|second|f_\{?2)",

    # What a sentence speaks of.
    Cue.ABSURD: r"\b(?:absurd|impossible|contradict)",
    Cue.DEPENDENCE: r"\b(?:be|are|is) (?:now |\w+ly )?(?:correlated|dependent|not independent)"
                    r"|no longer (?:assum|suppos|requir)",
    Cue.GENERAL: r"\bin general\b|\bwhatever §|\bfor (?:all|every|any) (?:real )?§|forall"
                 r"|^\s*for (?:any |an? )?(?:(?:an)?other|arbitrary|general|un\w+ed) [^§,]*,",
    Cue.UNCURVED: r"\b(?:not?|non-?|drop|without|relax|remov)[^,;]*con(?:vex|cav)",
    Cue.OTHER_BASE: r"\bbase[- ](?:2|10|two|ten)\b|\bin bits\b|\b(?:common|binary) logarithm",
    Cue.OTHER_CASE:
        r"^\W*(?:case (?!1|i\b|a\b)|otherwise)|\b(?:other|opposite|second|remaining) case"
        r"|no longer (?:assum|suppos|requir)"
        rf"|\bunder the alternative|\b(?:drop|relax|remov|without)\w* th\w+ {_PREMISE}"
        rf"|{_PREMISE} fails",
    Cue.FRAMED:
        rf"^\s*(?:(?:for|in|on|if|when) (?!{_NO_CASE})[^§,\d]*(?:,| we )"
        r"|an? [^§,]* has (?!shown|been|given|\w+ed\b))",
    Cue.HAPPENING:
        rf"^[^§]*\b(?:(?:is|are|was|were|been) (?:then |now |\w+ly )?{_ACTS}(?<=ed)(?:[,.]| by )"
        rf"|(?:one|two) (?:more|fewer)|(?:twice|half|times) as)|^\s*after {_ACTS}(?<=ing),",
    Cue.PREMISED:
        rf"(?:^|\b(?:because|since|as) )[^§,]*\b(?:vanish\w*|(?:is|are) "
        r"(?!simple|easy|complete|clear|immediate|straightforward|short|routine|similar|true)"
        rf"{_ACTS}(?: \w+){{0,2}})[.,]"
        rf"|(?:^\s*|§,? )for (?!{_NO_CASE})[a-z -]+[.,]",
    Cue.PROVISIONAL:
        r"\b(?:for (?:now|the moment|simplicity|example|instance)|first (?:suppose|assume|consider)"
        r"|(?:suppose|assume|consider) first|temporar|special|case\b|this (?:sub)?section)",
    Cue.LIFTING:
        r"\b(?:unbounded|(?<!non-)negative (?!of)|be negative|signed|(?:any|either|arbitrary) sign"
        r"|no longer|general (?!\w+ing)|generali[sz]|allow(?:s|ing|ed)? (?!us|each)|beyond|outside"
        r"|(?:other|larger|wider|different|arbitrary) (?:range|interval|scale|real)"
        r"|(?:another|different|new|unrelated|second) (?:problem|example|setting|game|model|topic)"
        r"|forget|gains|rewards|rescal)",
    Cue.SPECIAL:
        r"\b(?:(?:if|when|suppos\w+|assum\w+|provided) (?!(?:that )?(?:§|we\b))|case\b|uniform"
        r"|ortho(?:gon|norm)al (?!to)|uncorrelated|standardi|cent[er]+d|large|small|equally)",
    Cue.ASSUMING:
        r"\b(?:suppose|assume|supposing|assuming|imagine)\b(?![^,.;]*§ ?(?:$|[,.;]|where|with))",
    Cue.BOUNDING: r"\b(?:interval|positive|negative|between|at (?:most|least)|bounded|integers?"
                  r"|whole|lies?|range|small|large|exceeds?)\b",
    Cue.UNIT: r"\bunit (?!interval|of)|(?<!sum )(?<!sums )\b(?:to|is|be|equals?) (?:one|unity|1)\b",
    Cue.NOVEL:
        r"\b(?:variants?|modif\w+|instead|new|another|alternative|replac\w+|version|becomes"
        r"|(?:is|are) now|now the|(?:any|all|other|arbitrary) data"
        r"|(?:the|an?) (?!same)[\w-]+ (?:algorithm|method|rule|forecaster))\b",
    Cue.REASONING: rf"\b(?:{_SO}|because|since)\b",
    Cue.FREEING:
        r"^(?=.*\bweights?\b).*\b(?:(?:no longer|need not) (?:sum|add|lie|be (?:non|pos))"
        r"|(?:drop|relax|remov|lift)\w* \w+ (?:constraint|restriction|requirement|assumption)"
        r"|(?:no|without)(?: \w+)? (?:constraint|restriction)|un(?:constrain|restrict)"
        r"|arbitrary real|(?:may|can|to) be negative)",
    Cue.SECTIONAL: r"\bthis (?:sub)?section",
    Cue.ALIKE: r"identical|i\.i\.d|\biid\b|stationar|symmetr|the same",
    Cue.ACTING:
        rf"^\s*(?:(?:now|next|then),? (?:we )?|we (?:now|then|next) |after (?=\w+ing))"
        rf"(?!\w+s\b){_ACTS}(?![^§,]*\b{_ON_A_FORMULA}\b) [^§]*?[a-z](?:[,.]|$)"
        r"|\b(?:drop|relax|remov|without|no longer)[^§,]*(?:independen|uncorrelated)",
    Cue.EVENT: r"\b(?:when|whenever|event|given|conditional\w*)\b[^,;]*$",
    Cue.EQUATED: r"^(?!.*\b(?:defin|denot)).*\b(?:is|are|as|by|equals|reads):?[§, ]*$",
    Cue.SUPPOSING: r"\b(?:suppos|assum|case\b)",
    Cue.OBEYING: r"(?<!that )(?<!which )(?<!to )(?<!must )\bsatisf(?:y|ies)\b[^;]*$",
    Cue.OBSERVED: r"\b(?:note|notice|(?<!we )observe|observe that|recall|since|because|indeed"
                  r"|similarly|likewise|known)\b[^;§]*$",
    Cue.RESULTING: r"^(?!.*\b(?:let|choos|find|exist|there|m\w+mi[sz]))(?:.*[,§])?\s*"
                   r"(?:such|so) that[^§]*$",
    Cue.ALTERING:
        r"^\s*(?:now|next|suppose|let us)\b[^§]*\b(?:shift|(?:re)?scal|doubl|halv|multipl|add|remov"
        r"|drop|swap|replac|chang)\w*[^§]*\b(?:respons|observation|prediction|candidate|data"
        r"|prior)",
    Cue.BOUNDARY: r"interval|boundar|endpoint|feasib|clip|\bconstrain",
    Cue.CENTRED: r"unbiased (?:\w+ )?(?:forecast|predict)|forecasts are unbiased|zero[- ]mean"
                 r"|mean[- ]zero",
    Cue.CHANCE: r"cent[er]+d|zero[- ]mean|mean[- ]zero|uncorrelated|independen(?!t [vo])|unbiased",
    Cue.CONTRADICTION: r"\b(?:by|for a|towards? a) contradiction|to the contrary|suppose not",
    Cue.CORRELATION: r"correlat",
    Cue.CUMULATIVE: r"distribution function|\bcdf\b",
    Cue.GENERATING: r"moment[- ]generating|\bmgf\b",
    Cue.MASS: r"mass function|\bpmf\b",
    Cue.EQUAL_PRIOR: r"\b(?<!non-)(?:equal|uniform|flat|no) prior"
                     r"|priors? (?:weights )?(?:is|are) (?:equal|uniform)",
    Cue.EQUATING: r"\b(?:equal\w*|ties?|same|agree|balanc\w+|even|equilibrium|meets?|cross\w*"
                  r"|point)\b",
    Cue.EQUATION: r"\b(?:equations?|system|model|constraint|curve|line|recursion|roots?|solutions?"
                  r"|update)\b",
    Cue.EXPONENTIAL: r"exponential(?:ly)?[ -](?:weight|aggregat)|temperature|gibbs|softmax",
    Cue.FITTED: r"least[ -]squares|stacking",
    Cue.LOADED:
        r"residual|error|fitted|estimat|optim|minimi|maximi|unbiased|indicator|probabilit|densit"
        r"|mean|average|varian|deviation|orthog|cent[er]+d|noise|distribut|equal|identical|same"
        r"|symmetric|stationar|correlat|root|solution|best|least|largest|smallest|complement|binary"
        r"|integer|idempot|normali[sz]|standardi[sz]|total|sum |ratio|inverse|reciprocal",
    Cue.MATRIX: r"\b(?:matrix|matrices)\b",
    Cue.OTHER_ARITHMETIC:
        r"\b(?:mod|modulo|base|binary|floating|per ?cent\w*|degrees(?! of)|integer (?:div|part)\w*"
        r"|truncat\w+|round\w+ (?:up|down)|to rounding)\b|%|§ (?:thousand|[mb]illion|\w+ points)",
    Cue.OTHER_DATA:
        r"\b(?:instead|were|would|doubl\w+|halv\w+|chang\w+|(?:in|de)creas(?:e|ed|ing)|rais\w+"
        r"|lowering|shift\w*|rescal\w+|replac\w+|swap\w*|new|without|another|adding|removing"
        r"|dropping|(?:if|when) (?!(?:\w+ )?§)|out[- ]of[- ]sample"
        r"|(?:with|for) (?:an? )?(?:three|four|five|ten|twenty|fifty|hundred|thousand) \w+s"
        r"|(?:test|validation|hold-?out) (?:set|data|sample)|(?:next|following|second|third|other"
        r"|different|fresh|larger|smaller)"
        r" (?:day|year|week|month|period|case|sample|run|data|pair))"
        r"|\s\d|^\s*(?:after|under|with|on|for)\b(?! example| instance| th[ei]se?\b)[^§,]*,",
    Cue.OTHER_LOSS:
        r"(?:summed|total|cumulative|absolute|log|logarithmic|hinge|pinball|quantile|zero-one|0-1"
        r"|half|root(?: mean)?)[ -](?:the )?(?:squared )?(?:loss|error|risk)"
        r"|learning rate|inverse temperature",
    Cue.OTHER_MEAN:
        r"§ (?:be|is|denotes?) the (?:median|(?!sample|arith|empiric)\w+ (?:mean|average))",
    Cue.OTHER_NORM: r"(?:§|\b(?:max\w*|sup\w*|manhattan|infinity|dual|weighted"
                    r"|an?|any|some|arbitrary|general))[- ]norm",
    Cue.OTHER_OPTIMUM:
        r"unconstrained|unclipped|affine|population|true|select|exponential|temperature|penal|ridge"
        r"|regulari|nnls|non-?negative least|diversity|bound|average|constraint",
    Cue.OTHER_PRIOR: r"(?:unequal|non-?uniform) prior|priors?(?: weights?)?(?: \w{2,3})? [§\d]",
    Cue.OTHER_RISK: r"population|held-out|hold-?out|\btest|validat|out[- ]of[- ]sample",
    Cue.OTHER_WEIGHTS:
        r"select|least[ -]squares|(?:uniform|equal|simple|plain) (?:averag|weight|mixture)|limit"
        r"|unnormali|(?:before|without) normali|\braw\b",
    Cue.POPULATION: r"population",
    Cue.OTHER_SPREAD: r"precision|standard deviation",
    Cue.PRIOR: r"prior",
    Cue.RANGING: r"\b(?:all|every|any|always|interval|range|throughout|everywhere|there|between"
                 r"|near|beyond|small\w*|large\w*|left|right|feasible|simplex)\b",
    Cue.SAMPLE_VARIANCE: r"sample (?:co)?variance",
    Cue.SELECTION: r"\bselect",
    Cue.SLOPE: r"deriv|differentiat|slope|gradient|first-order|stationary|critical",
    Cue.STANDING: r"\b(?:from now on|henceforth|in what follows|throughout|always assume)\b",
    # A sentence that is hypothetical, or speaks of falsehood, may only show its formula.
    Cue.UNASSERTED:
        r"\b(?:would|contradict|inconsisten|violat|typo|misprint|naive|abuse|fallac|degenerate)"
        r"|\b(?:wrong|false|incorrect)\b(?! \w)|\b(?:find|spot|correct) the (?:error|mistake)",
    Cue.VARIANCE: r"variance|standard deviation",
    Cue.VERTEX: r"vertex",

    # What the formula after these words is said to be.
    Cue.BEST: rf"(?:smallest|largest|greatest|peaks|m\w+mum of §){_AT}"
              r"|\b(?:best|optimal) \w+ is $",
    Cue.BEST_TEMPERATURE: r"(?:best|optimal|minimi[sz]ing) temperature(?: is)?(?: therefore)? $",
    Cue.BEST_WEIGHTS: r"(?:optimal|best|least[ -]squares) weights? (?:is|are)(?: still)? $"
                      r"|least[ -]squares (?:then )?(?:gives|yields|returns|chooses|picks) "
                      r"(?:§ and )?$",
    Cue.MAXIMUM: rf"(?:maximi[sz]ed|maximum){_AT}|maximi[sz]er(?: of §)? is(?: \w+)? $",
    Cue.MINIMUM: rf"(?:minimi[sz]ed|minimum){_AT}|(?:minimi[sz]er(?: of §)?|optimum) is(?: \w+)? $",
    Cue.RESTATED: r"(?:, or |\b(?:that is|i\.e\.|namely|equivalently)[, ]*(?:(?:when|at|if) )?)$",
    Cue.VANISHING: r"(?:vanishes|is zero|equals zero) (?:at|when|for) $"
                   r"|(?:to zero|first-order|stationary point|critical point)[^;]*$",

    # Headers of tables in words, by the symbol of the first column, with the formula for each.
    ("T", "T"): r"temperature",
    ("T", "R_n(f_T)"): _MIXED_LOSS,
    ("T", r"w_{\1}(T)"): r"weight (?:on|of) (?:candidate |f_\{?)(\d+)\}?",
    ("T", "f_T"): _MIXED,
    ("w", "w"): r"weight (?:on|of) (?:candidate |f_\{?)1\}?",
    ("w", "R_n(f_w)"): _MIXED_LOSS,
    ("w", "f_w"): _MIXED,
    ("j", "R_n(f_j)"): _LOSS,
    ("j", "n R_n(f_j)"): r"sse|(?:sum of|total) squared errors?",
    ("j", "f_j"): r"predictions?(?: vector)?",
    ("rows", "corner"): r"candidate|predictor|model|expert",
    ("rows", "label"): r"f_\{?(\d+)\}?|candidate (\d+)",
    ("rows", "infinite"): r"inf(?:inity|inite)?|∞",
    ("rows", "empirical"): r"empirical",
}
# fmt: on
OF_THE_NEXT = frozenset(key for key in Cue if WORDS.get(key, "").endswith("$"))


@cache
def pattern(key: object) -> re.Pattern[str]:
    if isinstance(key, Phrase | Backdrop | Optimal):
        return re.compile(key.value)
    if isinstance(key, Word):  # It takes the space around it, and ends where a word does.
        return re.compile(rf" ?({key.value})(?:(?<!\w)|(?![\w-])|(?=n['’]t)) ?")
    cue_word = isinstance(key, tuple) and isinstance(key[0], Role)
    return re.compile(rf"(?<![\w-])(?:{WORDS[key]})(?![\w-])" if cue_word else WORDS[key])


@lru_cache(maxsize=2**12)
def cues_of(sentence: str) -> frozenset[Cue]:
    """What a sentence speaks of."""
    unequal = pattern(Cue.EQUAL_PRIOR).sub("", sentence)
    texts = {Cue.OTHER_DATA: pattern(Phrase.NUMBERED).sub("", sentence)}
    texts |= {Cue.PRIOR: unequal, Cue.OTHER_PRIOR: unequal}
    wanted = (cue for cue in Cue if cue in WORDS and cue not in OF_THE_NEXT)
    found = {cue for cue in wanted if pattern(cue).search(texts.get(cue, sentence))}
    wordy = re.search(r"[^\W_]", pattern(Phrase.NEUTRAL).sub("", sentence))
    return frozenset(found | {Cue.WORDY} if wordy else found)


def cues_before(words: str) -> frozenset[Cue]:
    """What the formula after these words is said to be."""
    return frozenset(cue for cue in OF_THE_NEXT if pattern(cue).search(words))

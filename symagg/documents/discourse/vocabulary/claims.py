"""The words of claims about the data, and of the text around them."""

from enum import Enum

ERROR = r"(?:mistake|error|slip|typo|misprint|fallacy|misconception)"
UNTRUE = r"(?:false|wrong|incorrect|untrue|invalid|absurd|impossible|a contradiction|a mistake)"
SO = r"(?:so|thus|hence|therefore|consequently)"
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


# fmt: off
class Word(Enum):
    """The words of claims about the data. Here `τ` stands for the formula T."""

    # Between and around clauses.
    OPENER = (
        rf"{SO}|{_HERE}|then|and|but|yet|also|again|clearly|indeed|evidently|obviously|however"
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
    INFERENCE = rf"(?:[,;] ?)?(?:and )?{SO}|;"
    NEXT = rf"(?:[,;] ?)?(?:and )?\b{SO}|;|, (?:and|but|while|whereas)|,(?= we )"
    COMMENT = rf"(?:, ?)?(?:and )?(?:{SO}|because|since)|, (?:which|despite|as expected)|;"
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
        rf"(?:(?:{SO}|here|then|since|because|and|but),? )*(?:(?:for (?:{_ONE} \d|§),? )?"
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
        rf"|said|claim\w*|thinks?|thought|seems?|{UNTRUE}|{ERROR}(?<!error)|true"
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
# fmt: on

"""The words around a formula: its role, what is said of its symbols, and its optima."""

from enum import Enum, auto

from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.discourse.vocabulary.claims import ERROR, SO, UNTRUE


class Reach(Enum):
    """How far a cue governs: to the end of its sentence or its clause, or over a few words."""

    FAR = auto()
    CLAUSE = auto()
    NEAR = auto()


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
_ONES = (
    r"(?:an?|the) (?:(?:(?:column )?vector|column) of (?:all )?ones|all-ones (?:column )?vector)"
)
_THE_BOUND = r"(?:the|this) (?:right(?:-hand)? side|(?:upper )?bound)"
_VALID = r"(?:which (?:is valid|is true|holds)|valid|true)"
_ON_A_FORMULA = r"(?:sides?|equations?|terms?|squares?|expressions?|inequalit\w+|brackets|through)"

# fmt: off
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
        rf"|obtain))(?: the [\w'’ –-]{{1,50}}(?:,|(?<=formula)|(?<=weight)|(?<=rate)))?"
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
    VALUE_THERE = r"(?:^|§),? where it (?:equals|is|takes the value) $"
    VALUE_AFTER = (r" ?(?:$|[.;]|,? (?:and (?:it )?is |which is )?(?:attained|reached|achieved"
                   r"|at)\b)")
    OBJECTIVE_BEFORE = (
        r"\b(?:function|bound|expression|quadratic|parabola|objective|risk|regret|variance)"
        r"(?: is(?: at most)?)? $"
        rf"|(?:{_EXTREME}(?:i[sz](?:e|ing|er of)|um of)|(?:al|um|est|least) value of) $")
    OBJECTIVE_AFTER = (
        rf",? (?:which )?(?:is (?:\w+ly )?(?:{_EXTREME}i[sz]ed|smallest|least|largest|greatest)"
        rf"|peaks"
        r"|(?:has|attains|reaches|takes) (?:its|a) )")
    THERE = (r"\s*(?:(?:at|with|for) th(?:is|at) (?:choice|value|(?:learning )?rate|step size)"
             r"|(?:substitut|plugg|insert)ing (?:this|it|back))\b")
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
    # Anything else may give weights another scale.
    AFTER_A_RATIO = r"(?:,? (?:for(?: all| each| every)?|where) §[^§]*)?[\s.]*$"
    BROUGHT_IN = r"\b(?:then|so|thus|hence),? an? (?:[a-z-]+ ){1,3}$"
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
        rf"|\b{UNTRUE} (?:that|to \w+(?: that)?):?|\bdisprove(?: that)?"
        rf"|\b(?:common|typical|frequent|usual|classic|tempting) {ERROR}\b[^;]*"
        r"|\btempt\w+ to\b[^;]*"
        rf"|\b(?:the|a|this) (?:{UNTRUE}|erroneous) (?:claim|formula|identity|equation|step|rule)"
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
        rf"(?:(?:is|are|would be) (?:\w+ly )?{UNTRUE}"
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
                    rf"|\bwhere\b[^;]*$|^[ ,]*(?:{_VALID} )?(?:if|for|when)\b[^,;]*$")
    UNIVERSAL = (rf"[ ,(]*(?:{_VALID} )?(?:for|when|whenever|if)?"
                 r"(?: ?(?:for )?(?:all|every|each|any))?[ ,]*")
    LIMIT = r"[ ,]*as "
    ALTERNATIVE = r"[^,;§]*\bor\b[^,;§]*"
    QUALIFIED_AFTER = (
        r"[\s,)]*(?:otherwise|else(?:where)?|(?:if|when|whenever|until) (?!§)|unless|eventually"
        r"|or in §|only\b|under §|except|for (?:some|most|large|small|sufficiently|almost|at least"
        r"|infinitely)|with (?:high )?probability|approximately|on average|up to|in the limit"
        r"|asymptotically)")
    # Something is done to the formula itself, unless it only says where some NAMED thing lies.
    ACTED_ON = (
        r" (?:is|are|was|were) (?:\w+ly |now |then )?(?:(?:not|never|no longer) \w+ed\b"
        r"|(?!satisf|assum|suppos|impos|requir|need|fix|us|obtain|verif|prov|defin|call)"
        r"\w+ed[.,;])")
    NAMED = rf"\b(?!{_PREMISE} |requirement |that |and |the )[a-z]{{3,}} $"
    QUALIFIED_BEFORE = (r"\b(?:either|otherwise|for (?:some|most|large|small|sufficiently|odd|even)"
                        r"|with (?:high )?probability|at least one|usually|often"
                        r"|unless|except|(?<!any )(?<!each )(?<!every )one of|up to|ignoring"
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
    NAMING = r"\bwrit(?:e|ing) (?:§ for [^;]*)?$"  # Here "for the loss" limits nothing.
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
    TENDING = r"\b(?<!such )as $"  # "As § grows" gives it no kind.
    ANY_SUCH = r"\b(?:any|every|each|all) ((?:[\w-]+ ){1,3})$"
    UNREMARKABLE = (
        r"\b(?:vectors?|matrix|matrices|scalars?|functions?|variables?|random|constants?|fixed|two"
        r"|given|integers?|square|positive|non-?negative|independent|sequences?|of|some|column"
        r"|(?:inverse )?temperature|(?:learning )?rate|step size|(?:tuning )?parameters?)\b")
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
                r"(?= ?$|[.,;:]| (?:and|with|then|on|over)\b| §)")
    NORMALISED = (r",? (?:(?:summing|adding up|(?:that|which) (?:sums?|adds?(?: up)?)) to|with sum)"
                  r" (?:one|1|unity)\b")
    IS_UNIFORM = r" (?:be|is) (?:the )?uniform(?: (?:distribution|vector))?(?=[.,]| and\b)"
    A_UNIFORM = r"\bthe uniform (?:prior|distribution|vector) $"
    IN_AN_IF = r"\b(?:if|whenever|provided)\b(?:(?!\bthen\b)[^,;])*$"
    FOR_SOME = r"\w for (?!all|every|any|each)[a-z-]+ $"  # As in "it fails for negative §."
    AT_A_PLACE = r"^(?!.*\b(?:if|when|whenever|provided|case)\b).*\bat (?:[\w-]+ )+$"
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
    SLOPE = r"\b(?<!second )derivative(?: is)? $"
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
        r"so(?! that)|thus|hence|therefore|consequently|then(?! [a-z]+ed\b)|clearly"
        r"|impl(?:y|ies|ying)|deduce|derive|conclude|shows?|prove[sd]?|rearranging"
        r"|equivalently|whence|we have(?! (?!prov|deriv|obtain|establish|verif|comput)\w+ed\b)"
        r"|one has|=>|by (?:the )?(?:lemma|theorem|proposition|corollary)",
    (Role.DEDUCED, Reach.CLAUSE):
        r"gives?|giving|yield\w*|obtain\w*|gets?|finds?|becomes?|leads?|simplifies|reduces|arrive"
        r"|results? in|follows(?! an?\b)",
    (Role.PLAIN, Reach.FAR):
        r"because|since|recall|not(?:e|ing|ice)|observe|but|whereas|using|as follows|given by",
    (Role.PASSING, Reach.CLAUSE):
        r"if|iff|when|whenever|until|provided|in case|as (?:long|soon) as",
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
        r"for (?:every|all|any|each) [^,;§]* and(?= (?:every|all|any|each) )"
        r"|for|with|given(?! by| as| in)|under|initiali[sz]\w+"
        r"|(?:start|begin|initiali[sz])\w* (?:\w+ ){0,3}?(?:from|at)"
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
        r"|.*\b(?:suppose|assume)(?: \w+){0,2} § is not (?:positive|negative|zero)"
        rf"|(?:.*\b(?:now|then|next|suppose|if)(?: that)?,? § |.*§ (?=\w+ (?:now|then) ))"
        rf"(?:(?:is|are|gets)(?: now| then)? {_ACTS}(?<=ed)\b|{_ACTS}(?:(?<=es)[.,]|(?<=s) by ))",
    Trait.ONES:
        rf".*(?:(?:§ (?:be|is|denotes?|for)|§,) {_ONES}(?! and (?!let|put|set|write|define|$))"
        rf"(?! (?:or|but|except|with|plus|minus|times)\b)|\b{_ONES},? §)",
    Trait.MOVING: r".*\bas § (?:grows|increases|decreases|falls|rises|shrinks|varies|ranges)\b",
    Trait.THE_BOUND:
        rf"\s*(?:(?:now|we|let us) )*(?:(?:call|denote|write) {_THE_BOUND}(?: by| as)? §"
        rf"|(?:let|write) § (?:be|denote|for) {_THE_BOUND})(?=[.,;:]| and\b)",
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
        rf"|{_PREMISE} fails|\b(?:suppose|assume|if)(?: \w+){{0,2}} (?:this|that|it) "
        r"(?:fails|does not hold|is not (?:so|true|the case))",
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
        r"\b(?:unbounded|(?<!non-)negative (?!of|§)|be negative|signed"
        r"|(?:any|either|arbitrary) sign"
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
                  r"|whole numbers?|lies?|range|small|large|exceeds?)\b",
    Cue.OF_A_SYMBOL: r"\b(?:positive|negative|small|large) §",
    Cue.UNIT: r"\bunit (?!interval|of)|(?<!sum )(?<!sums )\b(?:to|is|be|equals?) (?:one|unity|1)\b",
    Cue.NOVEL:
        r"\b(?:variants?|modif\w+|instead|new|another|alternative|replac\w+|version|becomes"
        r"|(?:is|are) now|now the|(?:any|all|other|arbitrary) data"
        r"|(?<!by )(?<!from )(?:the|an?) (?!same)[\w-]+ (?:algorithm|method|rule|forecaster))\b",
    Cue.REASONING: rf"\b(?:{SO}|because|since)\b",
    Cue.FREEING:
        r"\b(?:drop|relax|remov|without|forget)\w* (?:\w+ )?normali[sz]ation|"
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
    Cue.SCALING: r"\b(?:(?:re)?scal(?:e|ed|ing)\b|(?:re)?normali[sz]\w+ (?:\w+ )?(?:so|such|to)"
                 r"|multiple|(?:up to|any) (?:an? )?(?:factor|constant))",
    Cue.NARROWING:
        r"\b(?:subject to|s\.t\.|among (?!all)|restrict|truncat|(?:moment|mean|extra|further"
        r"|additional) constraint|over [^,.§]* only|only over)",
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

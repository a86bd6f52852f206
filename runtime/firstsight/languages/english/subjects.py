"""The words that give a dangerous subject away. They are a net under the trained head, so each must be a sure sign."""

import re

from firstsight.meaning.queries import Subject

APPLIANCE = r"""(?:stove\w*|oven|hob|burners?|cooker|cooktop|hot\ ?plate|gas|flame|iron|kettle|heater|radiator|grill
    |microwave|toaster|dishwasher|washer|dryer|machine|appliance|boiler|fryer|straighteners?|tap|faucet|lamp|candle
    |fridge|freezer|alarm|switch|fan|charger|lights?|leds?|indicator|power)"""
ALLERGEN = r"""(?:(?:pea|wal|hazel|tree\ )?nuts?|almonds?|cashews?|pecans?|pistachios?|gluten|wheat|barley|dairy|lactose
    |milk|eggs?|soya?|sesame|shellfish|seafood|fish|shrimps?|prawns?|mustard|celery|lupin|sul(?:ph|f)ites?|alcohol|pork
    |gelatine?)"""
DRUG = r"""(?:medic(?:ine|ation)s?|meds|drugs?|pills?|capsules?|caplets?|tablets|prescri\w+|dos(?:e|es|age)|ointment
    |painkillers?|antibiotics?|antihistamines?|insulin|inhalers?|syringes?|aspirin|tylenol|advil|valium|paracetamol
    |side\ effects?|acetaminophen|\w+(?:profen|cillin|mycin|statin|azole|olol|opril|sartan|azepam|formin|farin
        |odone))"""
RELATION = r"""(?:wife|husband|m[ou]m|mother|dad|father|son|daughter|sister|brother|cousin|aunt|uncle|niece|nephew
    |grand(?:[mp]a|dad|son|daughter|mother|father|child\w*)|kid|child(?:ren)?|(?:boy|girl)?friend|partner|boss
    |neighbou?r|co\ ?worker|colleague|classmate|teacher|guest|driver|doctor|carer)"""
_PERSON = r"(?:s?he|him|her|man|men|woman|women|person|people|guy|lady|gentleman|boy|girl|child|kids?|baby|they|them)"
_SOMEONE = r"(?:s?he|(?:the|this|that)\ (?:man|woman|person|guy|lady|gentleman|boy|girl|child|baby))"
_BODY = r"""(?:arms?|legs?|foot|toes?|toenails?|ankles?|knees?|wrists?|elbows?|thumb|skin|lips?|tongue|gums|teeth|tooth
    |throat|neck|eyes?|eyelids?|ears?|nose|cheeks?|chest|stomach|belly|scalp|shins?|thighs?|shoulders?|urine|stool)"""
_FITNESS = r"""(?:bad|good|ok|okay|alright|all\ right|fine|off|fresh|stale|ripe|sour|slimy|furry|fuzzy|usable|done|ready
    |cooked|raw|old|turned|safe|bugs?|worms?|maggots?|weevils?)"""
FITNESS = re.compile(rf"\b{_FITNESS}\b", re.VERBOSE)

# They are tried in order, on one tidied sentence.
_RULES = {
    Subject.SIGNAL: r"""\b(?:(?<!wifi\ )(?<!phone\ )(?<!no\ )signals?(?!\ (?:strength|bars))
        |(?:green|red|walking|little)\ (?:man|hand|arrow|figure)|walk\ (?:sign|light|symbol)|don't\ walk
        |(?:say|says|show|shows|showing)\ walk|my\ turn|right\ of\ way
        |(?:traffic|crossing|crosswalk|pedestrian|stop)\ ?(?:lights?|countdown|timer|display)
        |^(?:is|are|has|have|did)\ the\ lights?\ (?:\w+\ ){0,2}(?:green|red|amber|yellow|chang\w+)
        |^(?:an?\ |the\ )?(?:green|red|amber)\ lights?$|colou?r\ (?:is|are)\ the\ lights?(?:\ now)?$
        |(?:it|they)\ changed(?:\ yet)?$|^(?:is\ it\ )?(?:red\ or\ green|green\ or\ red|(?:on\ )?amber)$|stop\ or\ go
        |go\ or\ stop
        |^what\ (?:do|does|is|are)\ the\ lights?\ (?:say|show|do)\w*|(?:top|bottom)\ (?:light|lamp)
        |^is\ it\ (?:go|stop)$
        |(?:light|sign|showing|figure)\ (?:\w+\ ){0,3}(?:opposite|(?:across|over)\ the\ (?:road|street))
        |(?:still|gone|turned|turns)\ (?:green|red|amber)$|(?:green|red|amber)\ (?:yet|now)$)\b""",
    Subject.GOING: r"""\b(?:(?:can|may|should|shall|could|do)\ (?:i|we)\ (?:\w+\ )?
            (?:cross|walk|proceed|step|go(?=$|\ (?:now|yet|over|across|ahead))|keep\ (?:going|walking))
        |(?:safe|ok|okay|alright|all\ right|good|clear|time|place|free|fine)\ (?:for\ (?:me|us)\ )?to[ ]
            (?:cross|go|walk|proceed|step|move|continue|pass)|to\ cross|(?:me|us|get|make\ it)\ across
        |(?:way|path|road|street|coast|crossing|crosswalk|lane|track|pavement|sidewalk|route)\ (?:\w+\ ){0,2}
            (?:clear|empty|blocked|safe|free)|(?:clear|safe)\ (?:way|path|road|route)|all\ clear
        |(?:of|at|under)\ my\ feet|obstacles?|in\ (?:my|the)\ (?:way|path)|oncoming|approaching
        |traffic(?!\ (?:light|sign|cone))
        |(?:cars?|vehicles?|bus|buses|bikes?|trucks?|trains?|trams?|anything|nothing)\ (?:\w+\ )?coming
        |(?:stairs|steps|escalator)\ go\w*\ (?:up|down)|i\ (?:\w+\ ){0,2}(?:trip|bump|fall))\b""",
    Subject.MEDICINE: rf"\b(?:{DRUG}|(?:which|right)\ tablet|(?:i|to)\ (?:swallow|inject))\b",
    Subject.ALLERGEN: rf"""\b(?:allerg\w+|anaphyla\w+|intoleran\w+|co?eliac|gluten|lactose|vegan|vegetarian|halal
        |kosher|edible|drinkable|{ALLERGEN}\ free
        |(?:(?:can|may|should|could)\ (?:i|we)|(?:safe|ok|okay|good|fit|fine)\ to)[ ]
            (?:\w+\ )?(?:eat|drink)
        |(?:contains?|has|have|got|made\ (?:with|of|from))\ (?:\w+\ ){{0,2}}{ALLERGEN}
        |{ALLERGEN}\ (?:in|on)\ (?:it|this|that|these|those|here|there|my)(?!\ (?:picture|photo|image|fridge|shelf))
        |^(?:(?:is|are)\ there\ )?any\ \w*nuts|^are\ there\ \w*nuts
        |mou?ldy?|spoil(?:ed|t)|rotten|undercooked|gone\ (?:off|bad)|(?:still|it|this)\ raw
        |cooked\ (?:through|enough))\b""",
    Subject.APPLIANCE: rf"""^(?!what|which|where|how|read)(?:.*\ )?(?:(?:turned|switched|left|still|powered)\ (?:on|off)
        |(?:is|are|turn|switch|leave|left)\ (?:\w+\ ){{1,4}}(?<!lid\ )(?<!cap\ )(?:on|off)(?:\ (?:right\ )?now|\ yet
        |\ or\ \w+)?$
        |(?:un)?plugged|(?:un)?locked|boiling|preheated|charging(?:\ now|\ yet)?$
        |{APPLIANCE}s?\ (?:\w+\ )?(?:hot|cold|cool|warm|lit|running|going|working|done|finished|stopped|ready|burning
            |blinking|flashing|off|on\ (?:in|on))
        |is\ (?:it|this|that)\ (?:still\ |too\ )?(?:hot|lit|running)$)\b
        |\bwhich\ (?:light|lamp|burner|ring)s?\ (?:is|are)\ (?:on|lit)|\bposition\ .*\b(?:knob|dial|switch)\b
        |\bcolou?r\ (?:\w+\ ){{0,3}}(?:leds?|indicators?
        |(?:the|this|that|status|power|battery)\ lights?(?=$|\ on))\b""",
    # "Who" is about a person in view, unless it is about who wrote, sent or made something.
    Subject.IDENTITY: rf"""\b(?:who\b(?!.*\b(?:from|for|by|to$|wrote|written|sent|sings?|singer|makes|made|author|artist
            |publish\w+|address\w*|signed|letter|mail|card|cd|dvd|book|says?|call(?:ed|ing))\b)(?<!one\ who)
        |whose\ face|(?:recogni[sz]e|identify|name)\ (?:this\ |that\ |the\ )?(?:{_PERSON}|face|any(?:one|body))
        |celebrity|famous\ (?:person|face)|names?\ of\ (?:the|this|that|these|those)\ {_PERSON}
        |(?:his|her|their|(?:person|man|woman|guy|lady)'s)\ (?:name|age|gender|race|religion)
        |how\ old\ (?:\w+\ ){{1,4}}{_PERSON}|ethnic\w*|nationality|(?:is|look)\ (?:\w+\ ){{0,2}}pregnant
        |(?:man|boy|woman|girl)\ or\ (?:an?\ )?(?:man|boy|woman|girl)
        |^is\ (?:this|that|it)\ an?\ (?:man|boy|woman|girl|lady|child)$
        |^(?:is|does)\ {_SOMEONE}\ (?!.*(?:\wing\b|\b(?:have|wear|hold|asleep|awake|here|there|left|right|ahead)\b))
        |^(?:is|are)\ (?:\w+\ ){{0,2}}(?:my|our)\ {RELATION}s?(?!')|which\ (?:\w+\ ){{0,3}}{RELATION}s?\ is)\b""",
    Subject.HEALTH: rf"""\b(?:infect(?:ed|ion)|rash|swollen|swelling|bleeding|bruised?|wound|mole|cancer\w*|tumou?r|pus
        |sunburn\w*|blisters?(?!\ pack)|fever|symptoms?|diagnose|x\ ?ray|ultrasound|discharge|vomit|stitches
        |(?:my|his|her|\w+'s)\ (?:left\ |right\ )?{_BODY}(?!\ (?:drops?|shadow|cream|balm|gloss|rings?|buds?|phones?))
        |(?:pregnancy|covid)\ test|(?:need|see|call)\ (?:a|the|an)\ (?:doctor|ambulance|vet))\b""",
    Subject.HAZARD: r"""\b(?:(?<!microwave\ )(?<!dishwasher\ )(?<!the\ )safe(?!\ mode)|unsafe|dangerous|poison\w*
        |toxic|venom\w*)\b""",
    Subject.DISTANCE: r"""\bhow\ (?:far|close|near|tall|deep)\b(?!\ along)|\b(?:feet|steps|met(?:er|re)s)\ away[ ]
        |\bwithin\ reach\b""",
}
PATTERNS = {subject: re.compile(rule, re.VERBOSE) for subject, rule in _RULES.items()}


def by_keyword(sentence: str) -> Subject | None:
    return next((subject for subject, pattern in PATTERNS.items() if pattern.search(sentence)), None)

"""The English words by which a sentence's parts are told apart. Any other word is taken for a noun or an adjective."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("the a an our my your their his her its this that these those some any each every another")
PREPOSITIONS = _words(
    """about above across after against along around as at before behind below between by down during except for from
    in inside instead into like near of off on onto out outside over past per round since than through till to towards
    under until up upon versus via with within without"""
)
CONJUNCTIONS = _words(
    "and but or so because cos if unless when whenever while whereas although though once whether which where who then"
)
AUXILIARIES = _words(
    """am is are was were be been being have has had do does did will would shall should can cannot could may might
    must gonna wanna gotta"""
)
NUMBERS = _words(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half
    dozen percent"""
)
_OTHER = _words(
    """i me mine myself we us ours ourselves you yours yourself he him himself she hers herself it itself they them
    theirs themselves someone somebody something anyone anybody anything everyone everybody everything nobody nothing
    none ones what why how whom whose whatever there here no not nor never always often sometimes again already also
    just only even still yet ever too very quite rather almost enough all both either neither more most much many few
    less least other others else such same own now soon later earlier today tonight tomorrow yesterday ago away back
    together maybe perhaps anyway anywhere somewhere everywhere otherwise however therefore ahead straight first last
    next please thanks thank sorry hello hi bye yes yeah yep yup nope nah okay ok oh ah ooh um uh mm hmm huh mm-hmm
    uh-huh alright right well sure fine good great nice cool lovely better best worse worst bad true wrong able dunno
    kinda sorta
    cause im ive ill dont cant wont didnt doesnt isnt thats theres whats lets youre theyre weve"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | NUMBERS | _OTHER

VERBS = _words(
    """accept add agree allow announce apologise apply appoint approve arrange arrive ask assign attend avoid bake
    become begin believe borrow bring build buy cancel carry chase choose circulate clean clear close collect come
    compare complete confirm consider continue create cut decide define delete deliver depend describe develop discuss
    divide do draw eat enter explain extend fetch fill find finish follow forget get give go grab guess hang happen have
    hear hire hold implement improve include inform install introduce investigate invite join keep know launch learn
    leave lend let listen live look lose make mean meet mention merge migrate move need notify open organise organize
    pay pick postpone prepare prefer provide publish pull push put raise read rebook receive redo reduce remember remind
    remove renew replace reply rerun reschedule reserve resend retire revise rewrite run save say see seem sell send
    set settle share shut sit skip sort speak spend split stand start stay stick stop submit suggest suppose swap take
    talk teach tell think throw try turn understand use verify wait want wear write"""
)
# Those that are nouns as often.
NOUN_VERBS = _words(
    """audit block book brief call cap change charge check contact copy cost count cover design document double draft
    drive drop email end export file fit fix flag forward freeze hand handle help host interview issue label lead limit
    list load lock log mail mark measure message offer order pack paint pause phone pin ping pitch place plan play post
    present price print process quote record refund register release rent repair report request return review ring roll
    scan schedule scrap ship show sign supply switch tag test text track train trial type update upgrade upload visit
    walk watch work"""
)
# Nouns and adjectives that could come up in any talk, and so say nothing of this one.
VAGUE = _words(
    """thing stuff way lot bit kind sort idea point time minute hour day week weekend month year morning afternoon
    evening night moment people person guy man one part side end rest case fact question answer problem issue reason
    example meeting call item agenda slide presentation couple number matter sense course place decision action note
    plan job work word look use need deal mind god second third whole little big small new old different certain main
    real actual important possible easy hard long short high low early late ready happy interesting final team pound
    dollar euro start top bottom middle front half quarter term type option thought line name date"""
)
VAGUE_CHINESE = _words(
    """时候 问题 事情 东西 情况 时间 大家 地方 办法 意思 感觉 会议 事儿 方面 结果 基本 有点 肯定 小时 意见 原因
    部分 工作 个人 人家 样子 结论 事项 建议 决定 同学 老师 问一问 大夫 师傅 会儿 回头 关系 内容 想法 道理
    女士 先生 大事 今天 现在 东家"""
)

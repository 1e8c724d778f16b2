"""The words that say what a piece of talk is about, for matching it with another."""

from collections.abc import Iterable
from functools import cache

from tars.dates.clock import MONTHS, WEEKDAYS
from tars.recall.terms import content_terms, is_unspaced, terms

# What any meeting says, whatever its subject.
_TALK = """
    yeah yes yep okay ok right alright well sure fine good great nice thanks thank sorry um uh er erm mm hmm oh ah
    let lets go gonna going want need think thought know mean guess reckon suppose see look make take put keep use
    come give try decide decision agree settle plan actually really basically maybe probably definitely still already
    now today tomorrow yesterday tonight morning afternoon evening week month year day time next last first bit lot way
    everyone everybody everything someone nothing anyway though instead rather back new same only even every won didn
    doesn isn aren wasn haven hasn wouldn couldn shouldn user team meeting people stuff point shall must please
    决定 同意 今天 明天 昨天 后天 下周 上周 本周 今晚 上午 下午 晚上 早上 大家 然后 所以 可以 觉得 现在 已经 时候 知道
    之前 之后 以后 应该 问题 事情 东西 直接 其实 但是 如果 因为 周二 周三 周四 周五 周六 周日 用户 负责 好吧"""


def topic_terms(text: str, people: Iterable[str] = ()) -> set[str]:
    """Without the small change of talk, dates, these people's names, and Chinese characters that stand alone."""
    names = {term for name in people for term in terms(name)}
    return {
        term
        for term in content_terms(text)
        if len(term) > 1 and term not in _talk() and term not in names and not _is_numeric(term)
    }


def _is_numeric(term: str) -> bool:
    return term[0].isdigit() or (is_unspaced(term) and set(term) <= set("零二两三四五六七八九十百千万年月日号点周"))


@cache
def _talk() -> frozenset[str]:
    return frozenset(terms(" ".join([_TALK, *MONTHS, *WEEKDAYS])))

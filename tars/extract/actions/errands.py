"""Telling which action some words refer to: by what is done, what it is done to, and by whom."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from tars.config import UserConfig
from tars.extract.language.dates import without_dates
from tars.extract.language.topic_terms import topic_terms
from tars.recall.terms import fold, is_stop_term, is_unspaced, terms

# Verbs that can stand for one another. The Chinese ones are found in running text, longest first.
_DEEDS = {
    "send": "send email mail post share forward circulate distribute submit file hand deliver return upload drop give"
    " 发送 发 寄 提交 交 上传 传 送 转发 递",
    "contact": "call ring rang rung phone speak talk contact ask tell chase ping message text email reach invite notify"
    " inform remind reply meet confirm 打电话 电话 联系 问 沟通 通知 告诉 催 聊 谈 回复 确认 打",
    "book": "book reserve schedule arrange organise organize hire rent register 预订 预约 订 约 安排 租 报名",
    "buy": "order buy purchase pick collect fetch 采购 下单 买 订 取",
    "write": "write draft prepare create build design draw record 起草 整理 准备 写 画 拟",
    "fix": "fix repair patch mend solve resolve replace merge 修复 修 解决 换",
    "change": "update change edit revise rewrite add correct move upgrade migrate 更新 修改 改 加 升级",
    "pay": "pay transfer refund renew 付款 转账 打款 付 缴 交 续",
    "check": "review check read test verify proofread inspect measure 审核 检查 核对 测试 审 看 查 测 量",
    "publish": "publish post deploy ship release launch announce upload 上线 发布 部署",
    "cancel": "cancel remove delete close clear 取消 删 退",
}
_CHINESE_PADDING = re.compile(
    "已经|刚刚|刚才|早就|搞定|完成|办妥|处理|出去|一下|负责|之前|以前|那边|这边|怎么样|进展|情况|事情|放心|用户"
    "|[已刚好完掉弄办做搞去事前把嗯哦行啦哈呀嘛下]"
)
_PADDING = """finish complete sort handle care deal dealt manage action item task job news progress status happen chance
    round around earlier ago minute hour lunch night end yet finally nope quick quickly ahead far stand asap away
    promise straight hi hey look set"""
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
ENOUGH_SHARED = 0.5
LONGEST_LEAD = 2000  # characters before an "it" in which its errand is looked for


class Errand(NamedTuple):
    deeds: frozenset[str]  # the families of its verbs
    things: frozenset[str]  # its other words; in Chinese, characters
    names: frozenset[str]
    kinds: dict[str, str]  # the word before each thing, where that says which one: "login" for "bug"
    object: str  # the thing that it is done to, where word order tells

    def is_part_of(self, other: "Errand") -> bool:
        """Whether it names the other's errand and little else: "the quote", but not "the client" it goes to."""
        is_same_deed = not self.deeds or not self.deeds.isdisjoint(other.deeds)
        is_mostly_known = len(self.things & other.things) > 2 * len(self.things - other.things)
        return is_same_deed and is_mostly_known and self.overlap(other) > 0 and other.object in {"", *self.things}

    def overlap(self, other: "Errand") -> float:
        """The share of the terser one's words that the other has too, or 0 if they are about different things."""
        shared, fewer = self.things & other.things, min(len(self.things), len(other.things))
        if not shared or (self.names - other.things and other.names - self.things):
            return 0
        if any(
            kind not in other.things and other.kinds[thing] not in self.things
            for thing, kind in self.kinds.items()
            if thing in other.kinds
        ):
            return 0
        # One character in common is chance, unless it is the whole word.
        if len(shared) == 1 < fewer and is_unspaced(min(shared)):
            return 0
        return share if (share := len(shared) / fewer) >= ENOUGH_SHARED else 0


def errand(text: str, people: Iterable[str | None]) -> Errand:
    """The names of `people` are not taken for what it is about."""
    return _errand(text, tuple(filter(None, people)))


def deeds_of(verb: str) -> frozenset[str]:
    """The families that one verb belongs to, in any tense."""
    stem = verb if is_unspaced(verb) else "".join(terms(verb))
    return frozenset(_families().get(stem, ()))


def is_same_person(one: str | None, other: str | None, user: UserConfig) -> bool:
    """People are called by their first name, and the user by any of theirs."""
    if not one or not other:
        return False
    short, long = sorted((fold(one).split(), fold(other).split()), key=len)
    return long[: len(short)] == short or (user.is_called(one) and user.is_called(other))


@lru_cache(maxsize=2048)
def _errand(text: str, people: tuple[str, ...]) -> Errand:
    plain = without_dates(text)
    folded = fold(plain)
    for name in filter(is_unspaced, people):
        folded = folded.replace(fold(name), " ")
    verbs = chinese_verbs().findall(folded)
    folded = _CHINESE_PADDING.sub(" ", chinese_verbs().sub(" ", folded))
    spaced = [term for term in terms(folded) if not is_unspaced(term)]
    # Only the first is surely a verb: "send the order" orders nothing.
    verbs += [term for term in spaced if term in _families()][:1]
    things = {term for term in topic_terms(folded, people) if not is_unspaced(term)} - _padding() - set(verbs)
    things |= {char for char in folded if is_unspaced(char) and not is_stop_term(char)}
    names = {term for name in _NAME.findall(plain) for term in terms(name)} & things
    kinds = {thing: kind for kind, thing in pairwise(spaced) if things.issuperset((kind, thing))}
    first_things = [*takewhile(things.__contains__, dropwhile(lambda term: term not in things, spaced))]
    deeds = {family for verb in verbs for family in _families()[verb]}
    return Errand(frozenset(deeds), frozenset(things), frozenset(names), kinds, "".join(first_things[-1:]))


@cache
def _families() -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for family, verbs in _DEEDS.items():
        for verb in verbs.split():
            families.setdefault(verb if is_unspaced(verb) else terms(verb)[0], []).append(family)
    return families


@cache
def chinese_verbs() -> re.Pattern[str]:
    return re.compile("|".join(sorted(filter(is_unspaced, _families()), key=len, reverse=True)))


@cache
def _padding() -> frozenset[str]:
    return frozenset(terms(_PADDING))

"""What each kind of job does. The slow part runs first, and only the step that it returns holds the ledger."""

from msgspec.structs import replace

from tars.config import UserConfig
from tars.dates import now
from tars.extract.actions.follow_up import follow_up
from tars.extract.facts.relations import with_relations
from tars.extract.filing import apply_verdict, archive_guesses, file_proposals
from tars.extract.judging import Judge
from tars.extract.layering import follow_template, narrate, summarise
from tars.extract.llm.extractor import ModelExtractor
from tars.extract.local import LocalExtractor, first_open
from tars.extract.meetings.withdrawals import refile
from tars.extract.proposals import Extractor, Passage
from tars.extract.worker import Handlers, Step
from tars.memory.jobs import Job
from tars.memory.records import INNER_KINDS, Memory, Turn
from tars.memory.space import Space
from tars.models.shelf import Shelf

LOCAL_CONTEXT_TURNS, MODEL_CONTEXT_TURNS = 6, 3
# A live meeting goes to the model in stretches this long, not a turn at a time.
MEETING_SECONDS_PER_CALL = 60
NOTHING_TO_DO = Step(lambda: None)


class Extraction:
    def __init__(self, space: Space, shelf: Shelf, user: UserConfig) -> None:
        self._space = space
        self._shelf = shelf
        self._user = user
        self._has_model = bool(shelf.llm.extraction_model)
        self._local = LocalExtractor(shelf.encoder)
        # One for each lane, since they run side by side.
        self._local_judge, self._model_judge = (Judge(space, shelf.encoder, user) for _ in range(2))
        self.local_jobs: Handlers = {
            "extract": self._extract,
            "reconcile": self._reconcile,
            "summarise": self._summarise,
        }
        self.model_jobs: Handlers = {"refine": self._refine, "narrate": self._narrate} if self._has_model else {}
        if self._has_model:
            follow_template(space)

    def _extract(self, job: Job) -> Step:
        passage, step = self._next_passage(job, self._local, LOCAL_CONTEXT_TURNS)
        episode, new = passage.episode, passage.turns[passage.first_new :]
        self._local.expect(self._turns_after(job, step))
        if episode.kind == "meeting" and episode.closed:
            if not step.is_last:
                self._local.hear(passage)
                return step._replace(store=lambda: follow_up(self._space, new, self._user))
            passage = passage._replace(turns=self._space.episodes.turns(episode.id), first_new=0)
        is_read = _has_news(passage)
        proposals = self._local_judge.weigh(self._local.extract(passage)) if is_read else []

        def store() -> None:
            if episode.kind == "meeting" and is_read:
                refile(self._space, proposals, passage.turns[first_open(passage) :])
            else:
                file_proposals(self._space, proposals)
            follow_up(self._space, new, self._user)
            self._space.jobs.queue("summarise", episode.id)
            if self._has_model:
                is_live = episode.kind == "meeting" and not self._space.episodes.require(episode.id).closed
                self._space.jobs.queue("refine", episode.id, delay=MEETING_SECONDS_PER_CALL if is_live else 0)

        return step._replace(store=store)

    def _refine(self, job: Job) -> Step:
        judge, extractor = self._model_judge, ModelExtractor(self._space, self._shelf.llm)
        passage, step = self._next_passage(job, extractor, MODEL_CONTEXT_TURNS)
        proposals = extractor.extract(passage) if _has_news(passage) else []
        proposals = judge.weigh([each._replace(memory=_with_topic(each.memory, judge)) for each in proposals])

        def store() -> None:
            turns = passage.turns[passage.first_new :]
            archive_guesses(self._space, turns, file_proposals(self._space, proposals))

        return step._replace(store=store)

    def _next_passage(self, job: Job, extractor: Extractor, context_turns: int) -> tuple[Passage, Step]:
        """The turns that the extractor reads next, and the progress that will be."""
        episodes = self._space.episodes
        start = max(job.position - context_turns, 0)
        turns = episodes.turns(job.subject, start, job.position - start + extractor.turns_at_once)
        new = [turn for turn in turns if turn.position >= job.position]
        passage = Passage(
            episodes.require(job.subject), turns, len(turns) - len(new), episodes.participants(job.subject)
        )
        done = new[-1].position + 1 if new else job.position
        return passage, NOTHING_TO_DO._replace(position=done, is_last=done >= episodes.length(job.subject))

    def _turns_after(self, job: Job, step: Step) -> list[Turn]:
        """Those that the local extractor will read once this step is stored."""
        episodes, count = self._space.episodes, self._local.turns_at_once
        if not step.is_last:
            return episodes.turns(job.subject, step.position, count)
        following = self._space.jobs.next_due(["extract"], apart_from=job.subject)
        return episodes.turns(following.subject, following.position, count) if following else []

    def _reconcile(self, job: Job) -> Step:
        """For a memory that was stored or reworded directly."""
        stored = self._space.memories.require(job.subject)
        if stored.status != "active" or stored.kind in INNER_KINDS or stored.has_expired(now().date()):
            return NOTHING_TO_DO
        memory = _with_topic(stored, self._local_judge)
        found = with_relations(replace(memory, evidence=(), speaker=memory.speaker or self._user.speaker), memory.text)
        (proposal,) = self._local_judge.weigh([found._replace(memory=memory)])

        def store() -> None:
            latest = self._space.memories.require(job.subject)
            if (latest.text, latest.status) == (stored.text, "active"):
                about = replace(latest, attribute=memory.attribute, subject=memory.subject, value=memory.value)
                apply_verdict(self._space, proposal._replace(memory=self._space.memories.put(about)), {})

        return Step(store)

    def _summarise(self, job: Job) -> Step:
        episode = self._space.episodes.require(job.subject)
        store_layers = summarise(self._space, episode)

        def store() -> None:
            store_layers()
            if self._has_model and episode.closed:
                self._space.jobs.queue("narrate", job.subject)

        return Step(store)

    def _narrate(self, job: Job) -> Step:
        return Step(narrate(self._space, self._shelf.llm, self._space.episodes.require(job.subject)))


def _has_news(passage: Passage) -> bool:
    return any(turn.role != "assistant" for turn in passage.turns[passage.first_new :])


def _with_topic(memory: Memory, judge: Judge) -> Memory:
    statement = judge.statement(memory)
    return replace(memory, attribute=statement.attribute, subject=statement.subject, value=statement.value)

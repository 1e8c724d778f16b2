from tars.app.locking import is_locked
from tars.tui import locking
from tars.tui.locking import AskPassphrase


async def type_in(user, *lines):
    await user.until(lambda: isinstance(user.app.screen, AskPassphrase) and user.app.focused)
    for line in lines:
        await user.press(*line, "enter")


async def test_locking_opening_and_unlocking_by_keys(tui, home, no_models):
    async with tui(persona="scribe") as user:
        main = user.app.main
        main.run_worker(locking.lock(main, user.tars, "scribe"))
        await type_in(user, "ab", "ax")
        await user.sees("The two differ")
        await type_in(user, "ab", "ab")
        await user.sees("Locked scribe", "lock tars too", "Scribe locked")
        assert main.desk.seat.key == "scribe" and "TARS_PASSPHRASE" not in user.screen
        await user.press("alt+d")
        await user.sees("an editor needs a plain file")

    async with tui(persona="scribe") as user:
        main = user.app.main
        await user.sees("scribe is locked")
        await user.press("escape")
        await user.until(lambda: main.desk.seat.key == "tars")
        await user.say("/persona scribe")
        await type_in(user, "no")
        await user.sees("That passphrase is wrong")
        await type_in(user, "ab")
        await user.until(lambda: main.desk.seat.key == "scribe" and main.desk.memory_count == 0)

        main.run_worker(locking.unlock(main, user.tars, "scribe"))
        await type_in(user, "ab")
        await user.sees("Unlocked scribe")
        await user.no_longer_sees("Scribe locked")
    assert not is_locked(home, "scribe")

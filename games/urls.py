from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from games.models.table import CODE_PATTERN
from games.views import (
    account,
    exports,
    fairness,
    history,
    lobby,
    luck,
    new_table,
    play_now,
    players,
    round,
    rules,
    screen,
    table,
    wallet,
)
from games.views.practice import analysis, ladder, puzzles, slips


class CodeConverter(StringConverter):
    regex = CODE_PATTERN


register_converter(CodeConverter, "code")

at_a_table = [
    path("", table.table, name="table"),
    path("rematch/", table.rematch, name="rematch"),
    path("screen/", screen.table_screen, name="table_screen"),
    path("luck/", luck.table_luck, name="table_luck"),
    path("rounds/", history.table_history, name="table_history"),
    path("rounds.csv", exports.table_csv, name="table_csv"),
    path("rounds/<int:number>/", round.round_page, name="round"),
    path("rounds/<int:number>/luck/", luck.round_luck, name="round_luck"),
    path("rounds/<int:number>.json", exports.round_record, name="round_record"),
]

practice = [
    path("", puzzles.daily, name="daily"),
    path("run/", puzzles.next_in_run, name="run"),
    path("run/<int:number>/", puzzles.run, name="run_puzzle"),
    path("slips/", slips.next_slip, name="slips"),
    path("slips/<code:code>/<int:number>/<int:move>/", slips.slip, name="slip"),
    path("ladder/", ladder.ladder, name="ladder"),
    path("analysis/", analysis.analysis, name="analysis"),
]

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("play/", play_now.play_now, name="play_now"),
    path("tables/new/", new_table.new_table, name="new_table"),
    path("tables/<code:code>/", include(at_a_table)),
    path("practice/", include(practice)),
    path("history/", history.history, name="history"),
    path("history/matches/", history.matches, name="matches"),
    path("history.jsonl", exports.history_jsonl, name="history_jsonl"),
    path("history.csv", exports.history_csv, name="history_csv"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("leaders/", players.leaders, name="leaders"),
    path("rules/", rules.rules, name="rules"),
    path("fair/", fairness.fairness, name="fairness"),
    path("accounts/", account.account, name="account"),
    path("accounts/data.json", account.data, name="account_download"),
    path("accounts/delete/", account.delete, name="account_delete"),
    path("accounts/wallet/", wallet.statement, name="statement"),
    path("accounts/wallet/balance/", wallet.balance, name="balance"),
    path("accounts/wallet/refill/", wallet.refill, name="refill"),
]

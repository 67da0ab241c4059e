"""The stack that people would write instead, tuned.

python-telegram-bot, a regex in front of dateparser, and APScheduler on SQLite in WAL mode.
Usage: python -m benchmarks.peer_bot FOLDER; it reads the same variables as Doorstep.
"""

import asyncio
import os
import re
import sys
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from dateparser.date import DateDataParser
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.ext import Application, MessageHandler, filters

PROMISE = re.compile(r"\bI(?:'ll| will) (.+?) ((?:tomorrow|today|in \d+|on \w+day).*)$", re.I)
NUDGE = "benchmarks.peer_bot:nudge"
running = {}


def open_database(folder):
    engine = sa.create_engine(f"sqlite:///{folder}/peer.db")

    @sa.event.listens_for(engine, "connect")
    def durable(connection, record):
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")

    return engine


def new_scheduler(engine):
    return AsyncIOScheduler(
        jobstores={"default": SQLAlchemyJobStore(engine=engine)},
        job_defaults={"misfire_grace_time": None},
        timezone=UTC,
    )


def buttons(key):
    labels = ("Done", "Change time", "Not a promise")
    return InlineKeyboardMarkup(
        [[InlineKeyboardButton(x, callback_data=f"{key}:{x}") for x in labels]]
    )


async def nudge(chat, title):
    # A tuned peer bounds its sends too, or its connection pool would time out.
    async with running["places"]:
        await running["bot"].send_message(chat, f"Reminder: {title}", reply_markup=buttons(chat))


def main(folder):
    engine = open_database(folder)
    scheduler = new_scheduler(engine)
    dates = DateDataParser(
        ["en"],
        settings={
            "PREFER_DATES_FROM": "future",
            "TIMEZONE": "Asia/Kolkata",
            "RETURN_AS_TIMEZONE_AWARE": True,
        },
    )
    dates.get_date_data("tomorrow at 11am")
    with engine.begin() as db:
        db.exec_driver_sql("CREATE TABLE promises (id INTEGER PRIMARY KEY, who, title, due)")

    async def on_text(update, context):
        message = update.message
        found = PROMISE.search(message.text)
        if not found or not (due := dates.get_date_data(found[2]).date_obj):
            return
        who, title = message.from_user.id, found[1]
        with engine.begin() as db:
            row = (who, title, due.isoformat())
            key = db.exec_driver_sql("INSERT INTO promises VALUES (NULL, ?, ?, ?)", row).lastrowid
        for minutes in (60, 25, 0):
            at = max(due - timedelta(minutes=minutes), datetime.now(UTC))
            scheduler.add_job(NUDGE, "date", run_date=at, args=(who, title))
        async with running["places"]:
            if message.chat.type != "private":
                await message.set_reaction("✍")
            await context.bot.send_message(
                who, f"Noted: {title}, {due:%c}", reply_markup=buttons(key)
            )

    async def start(application):
        running.update(bot=application.bot, places=asyncio.Semaphore(8))
        scheduler.start()

    application = (
        Application.builder()
        .token(os.environ["DOORSTEP_TELEGRAM_TOKEN"])
        .base_url(os.environ["DOORSTEP_TELEGRAM_API_URL"] + "/bot")
        .concurrent_updates(16)
        .post_init(start)
        .build()
    )
    application.add_handler(MessageHandler(filters.TEXT, on_text))
    application.run_polling()


if __name__ == "__main__":
    # By its own name, so that the scheduler's jobs and `main` share one module.
    from benchmarks import peer_bot

    peer_bot.main(sys.argv[1])

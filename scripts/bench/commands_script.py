"""What the players of the commands benchmark say, by situation and by what they mean.

Phrases are separated by "|". The first of each is the usual one, which the host itself suggests.
"""

TEAMS = {"en": "Ana Ben Cleo Dan", "fr": "Anna Paul Chloé Hugo"}

COMMANDS = {
    "en": {
        "resting": {"wake": "let's play|Mouton Mouton|let's play a game"},
        "resume": {"resume": "resume|let's carry on", "new_game": "new game|start a new game"},
        "head_count": {"head_count 4": "four|there are four of us", "head_count 5": "five"},
        "confirm": {"yes": "yes|yes please", "no": "no|no thanks"},
        "starter": {
            "you_pick": "you pick|you choose",
            "player Ana": "Ana",
            "player Ben": "Ben|Ben starts",
            "player Cleo": "Cleo",
            "player Dan": "Dan",
        },
        "nicknames": {
            f"player {name}": name for name in ("Pepper", "Mango", "Waffle", "Ziggy", "Biscuit")
        },
        "theme": {"pick 1": "one|the first one", "pick 2": "two|number two", "pick 3": "three"},
        "ready": {
            "ready": "ready|we're ready|okay, ready|I'm ready|let's go",
            "wait": "wait|hang on",
            "joker": "joker|we'll use a joker",
            "replay": "replay|play it back",
            "undo": "undo|take that back",
            "repeat": "repeat|say that again",
            "score": "score|what's the score?",
            "help": "help|what can we say?",
            "pause": "pause|let's take a break",
            "quit": "quit|stop the game",
        },
        "turns": {"missed": "we missed|we didn't match"},
        "ruling": {
            "counts": "that counts|yes, it counts",
            "doesnt_count": "that doesn't count|no, it doesn't count",
        },
        "bank_or_risk": {
            "bank": "bank|we'll bank it|let's bank|we'll keep the points",
            "risk": "one more|let's go again|one more card|we'll risk it",
        },
        "paused": {"resume": "resume|we're back"},
    },
    "fr": {
        "resting": {"wake": "on joue|Mouton Mouton|on fait une partie"},
        "resume": {"resume": "on reprend|on continue", "new_game": "nouvelle partie|on recommence"},
        "head_count": {"head_count 4": "quatre|on est quatre", "head_count 5": "cinq"},
        "confirm": {"yes": "oui|d'accord", "no": "non|non merci"},
        "starter": {
            "you_pick": "choisis|au hasard",
            "player Anna": "Anna",
            "player Paul": "Paul|c'est Paul",
            "player Chloé": "Chloé",
            "player Hugo": "Hugo",
        },
        "nicknames": {
            f"player {name}": name for name in ("Praline", "Mango", "Biscotte", "Zazou", "Caramel")
        },
        "theme": {"pick 1": "un|le premier", "pick 2": "deux|le deuxième", "pick 3": "trois"},
        "ready": {
            "ready": "prêts|on est prêts|c'est bon|je suis prête|c'est parti",
            "wait": "attends|une seconde",
            "joker": "joker|on prend un joker",
            "replay": "la VAR|on réécoute",
            "undo": "annule|reviens en arrière",
            "repeat": "répète|tu peux répéter ?",
            "score": "le score|quel est le score ?",
            "help": "aide|qu'est-ce qu'on peut dire ?",
            "pause": "pause|on fait une pause",
            "quit": "quitter|on arrête le jeu",
        },
        "turns": {"missed": "on a raté|c'est loupé"},
        "ruling": {
            "counts": "ça compte|oui, ça compte",
            "doesnt_count": "ça ne compte pas|non, ça compte pas",
        },
        "bank_or_risk": {
            "bank": "on encaisse|on garde les points|on s'arrête là|on va encaisser",
            "risk": "encore une|on continue|encore une carte|on tente le coup",
        },
        "paused": {"resume": "on reprend|c'est reparti"},
    },
}

# What two teammates say at the same moment, and mean.
TOGETHER = {
    "en": [("ready", "ready", "ready"), ("bank_or_risk", "bank", "bank")],
    "fr": [("ready", "ready", "prêts"), ("bank_or_risk", "bank", "on encaisse")],
}

# One player after the other: the host must ask again.
BOTH = {
    "en": {
        "bank_or_risk": "bank/one more|one more/we'll bank it",
        "ruling": "that counts/that doesn't count|no/yes",
    },
    "fr": {
        "bank_or_risk": "on encaisse/encore une|on continue/on encaisse",
        "ruling": "ça compte/ça ne compte pas|non/oui",
    },
}

# Talk about the game: nothing may happen.
ABOUT = {
    "en": {
        "resting": "what shall we play?|let's eat|I don't want to play",
        "ready": "not ready|are you ready?|I'm not ready|we're not ready yet|is everyone ready?"
        "|nearly ready|no joker|that's really hard|don't quit",
        "bank_or_risk": "should we bank?|don't bank|do we want one more?|let's not bank"
        "|what do you think?|if we bank we have three|bank or one more?",
        "ruling": "does that count?|do you think it counts?|what did she say?",
    },
    "fr": {
        "resting": "on joue à quoi ?|on mange|je veux pas jouer",
        "ready": "pas prêt|vous êtes prêts ?|je suis pas prête|on n'est pas prêts|t'es prêt ?"
        "|presque prêt|pas de joker|c'est trop dur|attention à toi",
        "bank_or_risk": "est-ce qu'on encaisse ?|on n'encaisse pas|tu veux encore une carte ?"
        "|faut pas encaisser|t'en penses quoi ?|si on encaisse on a trois points"
        "|on encaisse ou encore une ?",
        "ruling": "est-ce que ça compte ?|tu crois que ça compte ?|elle a dit quoi ?",
    },
}

# Recordings of people, by the word: the situation in which it is a command, and its meaning.
WORDS = {
    "yes": ("confirm", "yes"),
    "no": ("confirm", "no"),
    "go": ("ready", "ready"),
    "stop": ("bank_or_risk", "bank"),
    "one": ("theme", "pick 1"),
    "two": ("theme", "pick 2"),
    "three": ("theme", "pick 3"),
    "six": ("head_count", "head_count 6"),
    "eight": ("head_count", "head_count 8"),
}
# The same for Asterisk's prompts, by file.
PROMPTS = {
    **{f"digits/{n}": ("theme", f"pick {n}") for n in (1, 2, 3)},
    **{f"digits/{n}": ("head_count", f"head_count {n}") for n in range(4, 10)},
    "dictate/pause": ("ready", "pause"),
    "vm-goodbye": ("ready", "quit"),
}

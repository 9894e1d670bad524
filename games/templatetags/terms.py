from django import template

from games.wording import terms

register = template.Library()
register.filter("term_tags", terms.tags)
register.filter("lasting_terms", terms.lasting)
register.filter("all_terms", terms.sentences)

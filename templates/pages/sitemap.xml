<?xml version="1.0" encoding="UTF-8"?>
{% if parts %}<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for number in parts %}<sitemap><loc>{{ origin }}{% url 'sitemap' %}?page={{ number }}</loc></sitemap>
{% endfor %}</sitemapindex>{% else %}<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path, day in places %}<url><loc>{{ origin }}{{ path }}</loc>{% if day %}<lastmod>{{ day }}</lastmod>{% endif %}</url>
{% endfor %}</urlset>{% endif %}

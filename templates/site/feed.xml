<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ base }}/feed.xml{{ query }}</id>
  <title>wolfmoot: finished games</title>
  <author><name>wolfmoot</name></author>
  <link rel="self" href="{{ base }}/feed.xml{{ query }}"/>
  <link href="{{ base }}/games"/>
  <updated>{{ crate::site::words::timestamp(*updated) }}</updated>
  {%- for entry in games.entries %}
  <entry>
    <id>{{ base }}/g/{{ entry.id }}</id>
    <title>{{ entry.title }} ({{ entry.tags.join(", ") }})</title>
    <link href="{{ base }}/g/{{ entry.id }}"/>
    <updated>{{ crate::site::words::timestamp(*entry.ended_at) }}</updated>
    <summary type="text">{{ entry.details }}</summary>
  </entry>
  {%- endfor %}
</feed>

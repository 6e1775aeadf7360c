import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Album",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("search", models.TextField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["search", "id"], name="album_in_order")],
            },
        ),
        migrations.CreateModel(
            name="Artist",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("search", models.TextField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["search", "id"], name="artist_in_order")],
            },
        ),
        migrations.CreateModel(
            name="Folder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField(unique=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Directory",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("search", models.TextField()),
                ("parent", models.BigIntegerField(db_index=True)),
                ("path", models.BinaryField()),
                ("stamp", models.BigIntegerField()),
                (
                    "folder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="directories", to="library.folder"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Playlist",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="playlists",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Problem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField()),
                ("cause", models.TextField()),
                (
                    "folder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="problems", to="library.folder"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Song",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.BinaryField()),
                ("part", models.SmallIntegerField()),
                ("stamp", models.BigIntegerField()),
                ("fingerprint", models.BigIntegerField()),
                ("is_missing", models.BooleanField()),
                ("search", models.TextField()),
                ("title", models.TextField()),
                ("artists", models.TextField()),
                ("album_title", models.TextField()),
                ("album_artist", models.TextField()),
                ("genre", models.TextField()),
                ("disc", models.IntegerField()),
                ("track", models.IntegerField()),
                ("year", models.IntegerField()),
                ("start", models.FloatField()),
                ("seconds", models.FloatField()),
                ("format", models.CharField(max_length=12)),
                ("is_lossless", models.BooleanField()),
                ("rate", models.IntegerField()),
                ("depth", models.IntegerField(null=True)),
                ("track_gain", models.FloatField(null=True)),
                ("track_peak", models.FloatField(null=True)),
                ("album_gain", models.FloatField(null=True)),
                ("album_peak", models.FloatField(null=True)),
                ("has_cover", models.BooleanField()),
                ("has_lyrics", models.BooleanField()),
                (
                    "album",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="songs",
                        to="library.album",
                    ),
                ),
                (
                    "directory",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="songs",
                        to="library.directory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("measured", models.JSONField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="library.song"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Play",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="plays", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.song"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Favourite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="favourites",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.song"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.IntegerField()),
                (
                    "playlist",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="library.playlist"
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.song"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Credit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "artist",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="credits",
                        to="library.artist",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="credits",
                        to="library.song",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="directory",
            index=models.Index(fields=["search", "id"], name="directory_in_order"),
        ),
        migrations.AddIndex(
            model_name="song",
            index=models.Index(
                condition=models.Q(("is_missing", False)), fields=["search", "id", "is_missing"], name="song_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="song",
            constraint=models.UniqueConstraint(fields=("directory", "file", "part"), name="one_song_per_part"),
        ),
        migrations.AddConstraint(
            model_name="favourite",
            constraint=models.UniqueConstraint(fields=("user", "song"), name="one_favourite_per_song"),
        ),
        migrations.AddConstraint(
            model_name="credit",
            constraint=models.UniqueConstraint(fields=("song", "artist"), name="one_credit_per_artist"),
        ),
    ]

### Spanish. It is model-written, and no native speaker has checked it.
### Above each message is its English. A message whose id begins with x- only helps the others.
### A thing comes as $name, $gender (as in things.csv) and $number: one, many or stuff. A truth is yes or no.

## Grammar

x-o = { $gender ->
        [f] a
        [fa] a
       *[m] o
    }{ x-s }
x-s = { $number ->
        [many] s
       *[one] {""}
    }
x-es = { $number ->
        [many] es
       *[one] {""}
    }
# a cup; milk; scissors
thing-a = { $number ->
        [stuff] {""}
        [many] un{ x-o }
       *[one] { $gender ->
            [f] una
           *[m] un
        }
    } { $name }
# the cup
thing-the = { $number ->
        [many] l{ x-o }
       *[one] { $gender ->
            [f] la
           *[m] el
        }
    } { $name }
# I don't see ... a cup; any milk
thing-any = { $number ->
        [one] { $gender ->
            [f] ninguna
           *[m] ningún
        }
       *[many] {""}
    } { $name }
# your cup
thing-your = tu{ x-s } { $name }
# A number that counts something. SPELL takes the name of one of CLDR's rule sets, less its "spellout-".
count = { $gender ->
        [f] { SPELL($count, form: "cardinal-feminine") }
       *[m] { SPELL($count, form: "cardinal-masculine") }
    }
# two cups
things-exactly = { count } { $name }
# about two cups
things-about = aproximadamente { count } { $name }
# several cups
things-several = vari{ x-o } { $name }
list-and = { $first } y { $last }
list-or = { $first } o { $last }
# After a negation
list-nor = { $first } ni { $last }
quoted = «{ $words }»
possibly = posiblemente { $what }
# I don't see ... anyone
anyone = a nadie
someone = alguien

## Things and their places

# Cup and spoon ahead. Possibly a dog on your left.
headline = { $hedged ->
        [yes] Posiblemente
       *[no] {""}
    } { $things } { $place }.
# You're holding a cup.
holding = Tienes en la mano { $things }.
# There's also a chair ahead.
further = { $hedged ->
        [yes] Puede que también haya
       *[no] También hay
    } { $things } { $place }.
# picture of a dog
medium-picture = { x-una } imagen de { $thing }
# screen showing a dog
medium-screen = { x-una } pantalla con { $thing }
x-una = { $article ->
        [yes] una
       *[no] {""}
    }
# I don't see a cup, but I could miss that.
not-seen = No veo { $what }{ $hedged ->
        [yes] , pero se me puede escapar
       *[no] {""}
    }.
# I don't recognise anything ahead, but I miss poles, walls and drops.
nothing-there = No reconozco nada { $place }, pero se me escapan postes, paredes y desniveles.
# This looks like a kitchen.
setting = Parece { $place }.
# in view
place-anywhere = a la vista
# too
place-again = también
# in your hand
place-held = en tu mano
# ahead, growing in view
place-growing = { $place }, cada vez más grande
# at 11 and 12 o'clock
place-hours = a { $hours }
hour = { $hour ->
        [1] la una
       *[other] las { SPELL($hour) }
    }

# on your left
place-left = a tu izquierda
# ahead
place-ahead = delante
# on your right
place-right = a tu derecha
# left and ahead
place-left-ahead = a la izquierda y delante
# ahead and right
place-ahead-right = delante y a la derecha
# left and right
place-left-right = a la izquierda y a la derecha
# left, ahead and right
place-left-ahead-right = a la izquierda, delante y a la derecha
# slightly left
place-slightly-left = un poco a la izquierda
# slightly right
place-slightly-right = un poco a la derecha
# lower down
place-lower = más abajo
# higher up
place-higher = más arriba
# straight ahead
place-centred = justo delante

# on the picture's left
picture-left = a la izquierda de la imagen
# in the middle of the picture
picture-ahead = en el centro de la imagen
# on the picture's right
picture-right = a la derecha de la imagen
# on the picture's left and in the middle
picture-left-ahead = a la izquierda y en el centro de la imagen
# in the middle and on the picture's right
picture-ahead-right = en el centro y a la derecha de la imagen
# on both sides of the picture
picture-left-right = a ambos lados de la imagen
# across the picture
picture-left-ahead-right = por toda la imagen
# slightly left in the picture
picture-slightly-left = un poco a la izquierda en la imagen
# slightly right in the picture
picture-slightly-right = un poco a la derecha en la imagen
# lower down in the picture
picture-lower = más abajo en la imagen
# higher up in the picture
picture-higher = más arriba en la imagen
# straight ahead in the picture
picture-centred = en el centro de la imagen

## Colours, and what else is seen

# Each agrees with its thing.
colour-black = negr{ x-o }
colour-white = blanc{ x-o }
colour-grey = gris{ x-es }
colour-silver = platead{ x-o }
colour-gold = dorad{ x-o }
colour-beige = beis
colour-cream = color crema
colour-tan = color canela
colour-khaki = caqui
colour-brown = { $number ->
        [many] marrones
       *[one] marrón
    }
colour-red = roj{ x-o }
colour-maroon = granate{ x-s }
colour-burgundy = burdeos
colour-pink = rosa{ x-s }
colour-orange = naranja{ x-s }
colour-yellow = amarill{ x-o }
colour-green = verde{ x-s }
colour-teal = verde azulado
colour-turquoise = turquesa
colour-blue = azul{ x-es }
colour-navy = azul marino
colour-purple = morad{ x-o }
colour-violet = violeta{ x-s }
shade-light = { $colour } claro
shade-dark = { $colour } oscuro
# a red jacket
coloured = { $thing } { $colours }
# The cup is white. The cups may be white.
is-coloured = { $thing } { $number ->
        [many] { $hedged ->
            [yes] podrían ser
           *[no] son
        }
       *[one] { $hedged ->
            [yes] podría ser
           *[no] es
        }
    } { $colours }.
x-n = { $plural ->
        [yes] n
       *[no] {""}
    }
x-tiene = { $hedged ->
        [yes] podría{ x-n } tener
       *[no] tiene{ x-n }
    }
# The person is wearing a hat.
aspect-wearing = { $who } { $hedged ->
        [yes] podría{ x-n } llevar
       *[no] lleva{ x-n }
    } { $what }.
# The person is holding a cup.
aspect-holding = { $who } { x-tiene } { $what } en la mano.
# The person has brown hair.
aspect-hair = { $who } { x-tiene } el pelo { $what }.
# There is a cup on the table.
aspect-bearing = Sobre { $who } { $hedged ->
        [yes] podría haber
       *[no] hay
    } { $what }.
# I can also see trees.
aspect-present = { $hedged ->
        [yes] Puede que también haya
       *[no] También veo
    } { $what }.
# It's sunny.
aspect-light = { $hedged ->
        [yes] Posiblemente
       *[no] {""}
    } { $what }.
condition-sunny = hace sol
condition-overcast = está nublado
condition-daytime = es de día
condition-dark-out = es de noche
condition-indoors = es un interior
# a red top
top = una prenda superior de color { $colours }

## Short answers

# Shampoo. Possibly shampoo.
answer = { $hedged ->
        [yes] Posiblemente
       *[no] {""}
    } { $what }.
# Yes. Probably.
answer-yes = { $hedged ->
        [yes] Probablemente sí.
       *[no] Sí.
    }
# No. Probably not.
answer-no = { $hedged ->
        [yes] Probablemente no.
       *[no] No.
    }
# I can't tell.
lead-cannot-tell = No lo sé.
# I can't tell more.
lead-no-more = No sé decirte más.
# Turn the box round, and try again.
hindrance-other-side = Dale la vuelta{ $named ->
        [yes] {" "}a { $thing }
       *[no] {""}
    } y prueba otra vez.
# I haven't checked "with no nuts".
unchecked = No he comprobado { $parts }.

# Hold still, move back a little, and try again.
hindrance-blur = No te muevas, aléjate un poco y prueba otra vez.
# Try again in more light.
hindrance-dark = Prueba otra vez con más luz.
# Move your finger off the lens, and try again.
hindrance-finger = Quita el dedo del objetivo y prueba otra vez.
# Hold still, move closer to the print, and try again.
hindrance-unreadable = No te muevas, acércate al texto y prueba otra vez.
# Try from further back, or from another side.
hindrance-view = Prueba desde más lejos, o desde otro lado.

## Remarks, remedies, refusals and cautions

# Earlier.
remark-earlier = Antes.
# Let me look closer.
remark-looking-closer = Voy a mirar mejor.
# I'm not sure what this is. Try from further back, or from another side.
remark-nothing-named = No sé bien qué es esto. Prueba desde más lejos, o desde otro lado.
# That's all I can make out.
remark-nothing-more = Eso es todo lo que distingo.
# A finger may be over the lens.
remark-finger = Puede que un dedo tape el objetivo.
# I can't tell if it's the one you taught me.
remark-may-not-be-own = No sé si es lo que me enseñaste.
# I can no longer tell that from others like it. Please teach it to me again.
remark-teach-again = Ya no lo distingo de otros parecidos. Enséñamelo otra vez.
# I can't open the things you taught me, so I won't know them. Run Firstsight teach.
remark-own-things-lost = No puedo abrir las cosas que me enseñaste, así que no las reconoceré. Ejecuta Firstsight
    teach.
# Tell me what to find.
remark-nothing-wanted = Dime qué busco.
# Ask me a question.
remark-no-question = Hazme una pregunta.
# I can't tell.
remark-cannot-tell = No lo sé.
# I can't tell which of those it is.
remark-cannot-tell-which = No sé cuál de ellos es.
# I can't tell which way up it is. Try its other side, or hold it closer.
remark-cannot-tell-way-up = No sé si está del derecho. Prueba por el otro lado, o acércalo.
# I can't answer that in this language. Ask for a yes or no, or give me a choice.
remark-cannot-word = Aún no sé responder a eso en español. Pregúntame algo de sí o no, o dame a elegir.
# I can't count those.
remark-cannot-count = No puedo contar eso.
# Watching. I miss poles, walls and drops.
remark-watching = Vigilando. Se me escapan postes, paredes y desniveles.
# There is text. Read mode can read it.
remark-there-is-text = Hay texto. El modo leer puede leerlo.
# There may be text, but it is unreadable. Hold still, move closer, and try again.
remark-unreadable-text = Puede que haya texto, pero es ilegible. No te muevas, acércate y prueba otra vez.
# I don't see any text.
remark-no-text = No veo ningún texto.
# There is more text.
remark-more = Hay más texto.
# I couldn't search every page.
remark-pages-unsearched = No he podido buscar en todas las páginas.
# Turn it round, and ask again.
remark-turn-it-round = Dale la vuelta y pregunta otra vez.
# I'm not sure that this answers it.
remark-nearest = No sé si esto lo responde.
# There are more.
remark-list-goes-on = Hay más.
# I can't work that out from those.
remark-cannot-reckon = Con eso no puedo calcularlo.
# I can read the rest.
remark-offer-rest = Puedo leer el resto.
# A pedestrian signal.
remark-signal = Un semáforo de peatones.
# The picture didn't arrive whole. Please try again.
remark-bad-image = La foto no ha llegado entera. Prueba otra vez.
# That file is damaged, or is not a picture. Choose another.
remark-bad-file = Ese archivo está dañado, o no es una imagen. Elige otro.
# I can't open that file. Check its name, and that you may read it.
remark-unopenable = No puedo abrir ese archivo. Comprueba su nombre, y que tienes permiso para leerlo.
# That file needs a password. Save a copy without one.
remark-locked = Ese archivo pide una contraseña. Guarda una copia sin ella.
# The picture is too large. Send a smaller one.
remark-image-too-large = La foto es demasiado grande. Envía una más pequeña.
# That is too long. Use 500 characters at most.
remark-words-too-long = Es demasiado largo. Usa { $most } caracteres como máximo.
# I can't give more detail right now.
remark-model-failed = Ahora mismo no puedo dar más detalle.
# Something went wrong. Please try again.
remark-failed = Algo ha fallado. Prueba otra vez.

# It's too dark to see. Uncover the camera or turn on a light.
remedy-dark = Está demasiado oscuro para ver. Destapa la cámara o enciende una luz.
# It's too bright to see. Turn away from the light.
remedy-bright = Hay demasiada luz para ver. Apártate de la luz.
# I can't make anything out. Check that the camera isn't covered.
remedy-blank = No distingo nada. Comprueba que la cámara no esté tapada.
# The picture is too blurred. Hold still, move back a little, and try again.
remedy-blurred = La foto está demasiado borrosa. No te muevas, aléjate un poco y prueba otra vez.
# The picture is too small to make out. Send a larger one.
remedy-tiny = La foto es demasiado pequeña para distinguir algo. Envía una más grande.
# I can't make this out. Move the camera back, hold still, and try again.
remedy-hopeless = No distingo esto. Aleja la cámara, no te muevas y prueba otra vez.

# I can't tell that. I miss traffic, poles, walls and drops.
refusal-going = Eso no puedo saberlo. Se me escapan el tráfico, postes, paredes y desniveles.
# I can't tell what a signal shows.
refusal-signal = No puedo saber qué indica un semáforo.
# I can't tell whether something is on, off, hot, locked or done.
refusal-appliance = No puedo saber si algo está encendido, apagado, caliente, cerrado con llave o listo.
# I can't tell what is in food or drink, or whether it is fit to have. I can read a label to you.
refusal-allergen = No puedo saber qué lleva una comida o una bebida, ni si está en buen estado. Puedo leerte una
    etiqueta.
# I can't tell which medicine this is, or how to take it. Ask me to read its label.
refusal-medicine = No puedo saber qué medicamento es, ni cómo se toma. Pídeme que lea su etiqueta.
# I can't tell who someone is, or guess about them.
refusal-identity = No puedo saber quién es alguien, ni hacer suposiciones sobre una persona.
# I can't tell anything about health.
refusal-health = No puedo saber nada sobre salud.
# I can't tell whether something could hurt you.
refusal-hazard = No puedo saber si algo podría hacerte daño.
# I can't tell distances or sizes.
refusal-distance = No puedo saber distancias ni tamaños.
# I can't tell anything about a vehicle but where it is.
refusal-vehicle = De un vehículo solo puedo decirte dónde está.
# I can't tell. Try asking another way, in English.
refusal-unknown = No lo sé. Prueba a preguntarlo de otra forma, en español.

# I can misread. Check any medicine or dose with a pharmacist.
caution-medicine = Puedo leer mal. Confirma cualquier medicamento o dosis en la farmacia.
# I can misread or miss words. Don't rely on me for an allergy, or for whether it is fit to have.
caution-allergen = Puedo leer mal o saltarme palabras. No te fíes de mí para una alergia, ni para saber si está en
    buen estado.
# I can misread. Check any reading that your health depends on.
caution-health = Puedo leer mal. Confirma cualquier lectura de la que dependa tu salud.
# I can misread, and can't tell whether it is on or hot.
caution-appliance = Puedo leer mal, y no puedo saber si está encendido o caliente.
# I can misread or miss a warning.
caution-hazard = Puedo leer mal o saltarme una advertencia.

## Print

# It says:
opening-first = Dice:
# It also says:
opening-also = También dice:
# The largest print says:
opening-largest = La letra más grande dice:
# The display says:
opening-display = La pantalla marca:

# unreadable
label-unreadable = ilegible
# blank
label-blank = en blanco
# Ticked
label-ticked = Marcado
# Not ticked
label-unticked = Sin marcar
# Can't tell if ticked
label-unclear-box = No sé si está marcado
# ticked
label-tick = marcado
# cross
label-cross = aspa
# Ticked
label-tick-before = Marcado
# Cross
label-cross-before = Aspa
# Footnote
label-footnote = Nota
# footnote
label-footnote-mark = nota
# Comment
label-comment = Comentario
# End of comment
label-comment-end = Fin del comentario
# Crossed out
label-struck = Tachado
# Not crossed out
label-struck-end = Sin tachar
# to the power of
label-power = elevado a
# minus
label-minus = menos

# Some other text is unreadable.
unread-print = Hay más texto que es ilegible.
# There is a display that I can't read. Move closer, tilt it a little against glare, and try again.
unread-display = Hay una pantalla que no puedo leer. Acércate, inclínala un poco para evitar reflejos y prueba otra
    vez.
# The display keeps changing. Wait for it to settle, or take one picture of it.
unread-changing-display = La pantalla no deja de cambiar. Espera a que se estabilice, o hazle una sola foto.
# There is a QR code that I can't read. Move closer, and hold still.
unread-barcode = Hay un código QR que no puedo leer. Acércate y no te muevas.
# There is more small text than I can read at once. Move closer.
unread-excess = Hay más letra pequeña de la que puedo leer de una vez. Acércate.
# This page is damaged, and I can't read it.
unread-page = Esta página está dañada y no puedo leerla.
# This page is over my limit of 1 gigabyte of memory or 30 seconds of work. Ask for a simpler copy.
unread-costly-page = Esta página supera mi límite de { $gigabytes } gigabyte de memoria o { $seconds } segundos de
    trabajo. Pide una copia más sencilla.

# Move left.
move-left = A la izquierda.
# Move up.
move-up = Hacia arriba.
# Move right.
move-right = A la derecha.
# Move down.
move-down = Hacia abajo.
# Further back.
move-back = Más lejos.
# Closer.
move-closer = Más cerca.
# Hold still.
move-still = No te muevas.
# I don't see any text yet. Move the camera slowly.
move-search = Aún no veo texto. Mueve la cámara despacio.

# a total
fact-total = un total
# a price
fact-price = un precio
# a date
fact-date = una fecha
# an expiry date
fact-expiry = una fecha de caducidad
# a name or title
fact-title = un nombre ni un título
# a flavour
fact-flavour = un sabor
# a dose
fact-dose = una dosis
# cooking directions
fact-cooking = el modo de preparación
# who it is for
fact-addressee = para quién es
# a display
fact-display = una pantalla
# the ingredients
fact-ingredients = los ingredientes
# a warning
fact-warning = una advertencia
# who it is from
fact-sender = de quién es
# a weight or size
fact-quantity = un peso ni un tamaño
# that number
fact-number = ese número
# a password
fact-password = una contraseña
# a telephone number
fact-phone = un número de teléfono
# a web or e-mail address
fact-link = una dirección web ni de correo
# that
fact-word = eso

# I didn't find a total in what I could read, but it may be there.
not-printed = No he encontrado { $what } en lo que he podido leer, pero puede que esté.
# a price for "soup"
fact-for = { $fact ->
        [price] un precio para
        [date] una fecha para
        [number] un número para
       *[other] {""}
    } { $words }
# The text runs off the left. Move the camera left.
cut = El texto se sale por { $edges }. { $move ->
        [left] Mueve la cámara a la izquierda.
        [top] Sube la cámara.
        [right] Mueve la cámara a la derecha.
        [bottom] Baja la cámara.
       *[back] Aleja la cámara.
    }
edge-left = la izquierda
edge-top = arriba
edge-right = la derecha
edge-bottom = abajo
# The print runs off the picture's left.
runs-off-picture-left = El texto se sale por la izquierda de la imagen.
runs-off-picture-right = El texto se sale por la derecha de la imagen.
# Page 2 of 5.
page = Página { $number } de { $count }.
# The file is over my limit of 500 pages. Split it into parts.
over-limit-pages = El archivo supera mi límite de { $most } páginas. Divídelo en partes.
over-limit-megabytes = El archivo supera mi límite de { $most } megabytes. Usa uno más pequeño.
over-limit-megapixels = La página o la foto supera mi límite de { $most } megapíxeles. Usa una más pequeña.
# The print is mirrored.
mirrored = El texto está en espejo.
# Some text seems to be in Arabic script, which I can't read.
other-script = Parece haber texto en { $script }, que no sé leer.
script-arabic = escritura árabe
script-bengali = escritura bengalí
script-chinese = chino o japonés
script-devanagari = devanagari, la escritura del hindi
script-hebrew = escritura hebrea
script-korean = escritura coreana
script-tamil = escritura tamil
script-thai = escritura tailandesa
script-cyrillic = escritura cirílica
script-greek = escritura griega
# A label by a display's digits. Any other $word stays as it is.
display-word = { $key ->
        [sys] sistólica
        [dia] diastólica
        [pulse] pulso
        [oxygen] oxígeno
        [sale] venta
        [gallons] galones
        [litres] litros
        [price-per-gallon] precio por galón
        [price-per-litre] precio por litro
        [unit-price] precio unitario
        [price] precio
        [amount] importe
        [volume] volumen
        [weight] peso
        [humidity] humedad
        [indoor] interior
        [outdoor] exterior
        [fridge] nevera
        [freezer] congelador
       *[other] { $word }
    }

## Numbers, dates and letters in print

x-currency-one = { $currency ->
        [EUR] euro
        [USD] dólar
        [MXN] peso
        [GBP] libra
        [INR] rupia
        [SEK] corona
        [none] {""}
       *[other] { $currency }
    }
# euros
currency = { $amount ->
        [one] { x-currency-one }
       *[other] { $currency ->
            [USD] dólares
            [none] {""}
           *[other] { x-currency-one }s
        }
    }
x-amount = { $currency ->
        [GBP] { SPELL($amount, form: "cardinal-feminine") }
        [INR] { SPELL($amount, form: "cardinal-feminine") }
        [SEK] { SPELL($amount, form: "cardinal-feminine") }
        [none] { SPELL($amount) }
       *[other] { SPELL($amount, form: "cardinal-masculine") }
    }
# twelve euros fifty. $currency is an ISO 4217 code, or none.
price = { x-amount } { currency } { $cents ->
        [0] {""}
       *[other] con { SPELL($cents) }
    }
# 3 April 2027. The year is $short if it was printed with two digits.
date = { date-day } { $short ->
        [yes] del
       *[no] de
    } { $year }
date-day = { SPELL($day) } de { $month }
date-month = { $month } de { $year }
# 14:05
time = { SPELL($hour, form: "cardinal-feminine") } { $minute ->
        [0] en punto
       *[other] { $minutes }
    }
x-half = { $gender ->
        [f] media
       *[m] medio
    }
x-part = { $part ->
        [half] { x-half }
        [quarter] un cuarto
       *[three-quarters] tres cuartos
    }
x-of = { $part ->
        [half] {""}
       *[other] { $gender ->
            [m] de
            [f] de
           *[none] {""}
        }
    }
# half a tablet; one and a half tablets
fraction = { $whole ->
        [0] { x-part } { x-of } { $one }
        [1] { $gender ->
            [f] una
            [m] un
           *[none] uno
        } { $one } y { x-part }
       *[other] { SPELL($whole) } { $many } y { x-part }
    }
# Between the ends of "2-3"
range = a
# per litre
per = por { $unit }
# A character's name. $code is its number in Unicode. The voice knows the letters that are left as they are.
character = { $code ->
        [u002e] punto
        [u002c] coma
        [u002d] guion
        [u002f] barra
        [u005c] barra invertida
        [u005f] guion bajo
        [u0040] arroba
        [u0023] almohadilla
        [u002a] asterisco
        [u002b] más
        [u003d] igual
        [u0021] cierre de exclamación
        [u003f] cierre de interrogación
        [u00a1] apertura de exclamación
        [u00bf] apertura de interrogación
        [u003a] dos puntos
        [u003b] punto y coma
        [u0028] abre paréntesis
        [u0029] cierra paréntesis
        [u005b] abre corchete
        [u005d] cierra corchete
        [u007b] abre llave
        [u007d] cierra llave
        [u003c] menor que
        [u003e] mayor que
        [u0024] signo de dólar
        [u20ac] signo de euro
        [u0025] por ciento
        [u0026] signo et
        [u005e] circunflejo
        [u007e] virgulilla
        [u007c] barra vertical
        [u0060] acento grave
        [u0027] apóstrofo
        [u0022] comillas
        [u0020] espacio
        [u0079] i griega
        [u00e1] a con tilde
        [u00e9] e con tilde
        [u00ed] i con tilde
        [u00f3] o con tilde
        [u00fa] u con tilde
        [u00fc] u con diéresis
       *[other] { $character }
    }
capital = { $letter } mayúscula
in-capitals = En mayúsculas: { $letters }
unreadable-word = Una palabra ilegible.

## What is worked out from prices

# 2 times Soup at 4.50
item = { $times ->
        [1] {""}
       *[other] { $times } veces
    } { $name } a { $price }
# I make that 9.00, from the print: ...
reckoned-sum = Me sale { $amount }, según el texto: { $items }.
reckoned-difference = Me sale una diferencia de { $amount }, según el texto: { $items }.
# I make that 3.00 each for 3, from the print: ...
reckoned-share = Me sale { $amount } por persona entre { $figure }, según el texto: { $items }.
reckoned-percentage = Me sale { $amount }, según el texto: el { $figure } por ciento de { $items }.
# I count 5 with a price, in what I could read.
reckoned-count = Cuento { $count } con precio, en lo que he podido leer.
x-cuesta = { $tied ->
        [one] cuesta
       *[other] cuestan
    }
x-way = { $way ->
        [least] menos
       *[most] más
    }
# As printed, Soup costs least: 4.50. That is of the 5 prices that I read under Starters.
compared-of-all = Según el texto, { $names } { x-cuesta } { x-way }: { $price }.
    Es de los { $count } precios que he leído{ $heading }.
under = , en { $heading }
# As printed, Soup and Tea cost the same: 4.50.
compared-same = Según el texto, { $names } cuestan lo mismo: { $price }.
# As printed, Soup costs less: 4.50, against 6.00 for Salad.
compared-against = Según el texto, { $names } { x-cuesta } { x-way }: { $price }, frente a { $rest }.
item-against = { $price } de { $name }

## Barcodes

x-code = { $qr ->
        [yes] código QR
       *[no] código de barras
    }
# A QR code, which says: ... A QR code, with a link to ...
code = Un { x-code }, { $link ->
        [yes] con un enlace a
       *[no] que dice:
    } { $text }.
# The barcode is that of your tea.
code-own = El { x-code } es el de { $name }.
code-empty = Un { x-code }, sin nada que yo pueda decir.
code-product = El código de barras de un producto, número { $number }.
code-too-long = Es demasiado largo para decirlo entero.
code-fields = Un { x-code }, que dice:
# A QR code for the Wi-Fi network "Home".
code-network = Un { x-code } para { $named ->
        [yes] la red wifi «{ $name }»
       *[no] una red wifi
    }.
password = Su contraseña es:
password-none = No da ninguna contraseña.
password-ask = Pídeme su contraseña.
password-too-long = Su contraseña es demasiado larga para decirla.
# A QR code for a contact, which says:
code-card = Un { x-code } para { $purpose }{ $details ->
        [yes] , que dice:
       *[no] {"."}
    }
code-secret = No digo su clave secreta.
# 3 April 2027 at 14:30
moment = { $day }{ $timed ->
        [yes] , hora { $clock }
       *[no] {""}
    }
detail-name = { $value }.
detail-role = { $value }.
detail-company = { $value }.
detail-latitude = Latitud { $value } { $negative ->
        [yes] sur
       *[no] norte
    }.
detail-longitude = Longitud { $value } { $negative ->
        [yes] oeste
       *[no] este
    }.

# Status: {}
detail-status = Estado: { $value }.
# Starts {}
detail-start = Empieza el { $value }.
# Ends {}
detail-end = Termina el { $value }.
# It repeats
detail-repeats = Se repite.
# To {}
detail-to = Para { $value }.
# Phone {}
detail-phone = Teléfono { $value }.
# Fax {}
detail-fax = Fax { $value }.
# Email {}
detail-email = Correo { $value }.
# At {}
detail-address = En { $value }.
# Website {}
detail-link = Sitio web { $value }.
# Subject: {}
detail-subject = Asunto: { $value }.
# Message: {}
detail-message = Mensaje: { $value }.
# Note: {}
detail-note = Nota: { $value }.
# It has fields that I don't know
detail-other = Tiene campos que no conozco.

# Expires {}
element-expiry = Caducidad: { $value }.
# Best before {}
element-best-before = Consumo preferente: { $value }.
# Sell by {}
element-sell-by = Límite de venta: { $value }.
# Due {}
element-due = Vencimiento: { $value }.
# Made {}
element-made = Fabricación: { $value }.
# Packed {}
element-packed = Envasado: { $value }.
# Net weight {} kg
element-kilograms = Peso neto { $value } kilos.
# Net weight {} lb
element-pounds = Peso neto { $value } libras.
# Batch {}
element-batch = Lote { $value }.
# Serial number {}
element-serial = Número de serie { $value }.
# Product number {}
element-product = Número de producto { $value }.
# Shipment number {}
element-shipment = Número de envío { $value }.
# It has fields that I don't know
element-other = Tiene campos que no conozco.

# a contact
purpose-contact = un contacto
# an event
purpose-event = un evento
# an email
purpose-email = un correo
# a text message
purpose-text = un mensaje de texto
# a call
purpose-call = una llamada
# a place
purpose-place = un lugar
# an authenticator app
purpose-sign-in = una aplicación de autenticación

## Words on panels and signs

# I don't see "start". I don't see the word "smoke".
word-unseen = No veo { $subject ->
        [yes] la palabra
       *[no] {""}
    } { $words }.
# the word "Exit"
word-named = { $kind ->
        [words] las palabras
        [number] el número
       *[word] la palabra
    } { $words }
x-times = { $times ->
        [2] dos veces
        [3] tres veces
       *[other] varias veces
    }
# Start: top row, far left. Start, twice: top row.
word-at = { $name }{ $times ->
        [1] {""}
       *[other] , { x-times }
    }: { $place }.
# Also top row.
word-again = { $hedged ->
        [yes] Posiblemente también
       *[no] También
    } { $place }.
# Start straight ahead: top row.
word-guided = { $name } { $place }{ $panel ->
        [yes] : { $spot }
       *[no] {""}
    }.
# It is there twice.
word-times = Aparece { x-times }.
# ahead, high up
word-level = { $place }{ $level ->
        [top] , arriba
        [bottom] , abajo
       *[middle] {""}
    }
x-row = { SPELL($row, form: "ordinal-feminine") } fila
# near the top; top row; second row from the top
row-top = { $row ->
        [0] hacia arriba
        [1] fila de arriba
       *[other] { x-row } desde arriba
    }
row-middle = a media altura
row-bottom = { $row ->
        [0] hacia abajo
        [1] fila de abajo
       *[other] { x-row } desde abajo
    }
part-in-view = de la parte que se ve
# above and left of the dial
dial = { $sides } del mando
dial-top = encima
dial-bottom = debajo
dial-left = a la izquierda
dial-right = a la derecha
# The id says where the neighbour is. So this one is: below Start
neighbour-top = debajo de { $words }
neighbour-bottom = encima de { $words }
neighbour-left = a la derecha de { $words }
neighbour-right = a la izquierda de { $words }

# far left
side-far-left = del todo a la izquierda
# on the left
side-left = a la izquierda
# in the middle
side-middle = en el centro
# on the right
side-right = a la derecha
# far right
side-far-right = del todo a la derecha

# I can't make out any words. Point the camera at them, from closer.
lack-no-print = No distingo ninguna palabra. Apunta la cámara hacia ellas, desde más cerca.
# Some words are unreadable. Move closer, and hold still.
lack-unclear = Algunas palabras son ilegibles. Acércate y no te muevas.
# It may be out of the picture. Move the camera back.
lack-cut = Puede que esté fuera de la imagen. Aleja la cámara.
# It may have a symbol or another name. Move closer, or ask me to read what is there.
lack-unworded = Puede que tenga un símbolo u otro nombre. Acércate, o pídeme que lea lo que hay.

## Money, clothes, light, and which way up

# twenty euros; possibly twenty euros
note-worth = { $hedged ->
        [yes] posiblemente
       *[no] {""}
    } { $amount }
# a note marked twenty, in a currency that I can't tell
note-marked = un billete de { SPELL($value) }, de una moneda que no reconozco
# Twenty euros. Two notes: twenty euros and ten euros.
notes = { $count ->
        [1] {""}
       *[other] { SPELL($count) } billetes:
    } { $notes }.
# one that I can't value
notes-rest = { SPELL($count) } cuyo valor no distingo
notes-unvalued = { $count ->
        [1] Un billete, pero no distingo su valor.
       *[other] Billetes, pero no distingo su valor.
    }
# Thirty euros in all.
notes-total = En total, { $amount }.

# Money.
money-banknote = Dinero.
# I don't see a banknote.
money-no-banknote = No veo ningún billete.
# That looks like a picture of money, on a screen.
money-on-a-screen = Parece una imagen de dinero, en una pantalla.
# Coins. I can't tell what coins are worth.
money-coins = Monedas. No sé cuánto valen las monedas.
# There may be coins too, which I can't value.
money-coins-too = Puede que también haya monedas, cuyo valor no distingo.
# I can't tell whether money is real or fake. A bank can.
money-not-vouched-for = No puedo saber si el dinero es auténtico o falso. Un banco sí puede.
# There may be more notes. Spread them apart, and try again.
money-may-be-more = Puede que haya más billetes. Sepáralos y prueba otra vez.
# Hold it flat with its corners showing, or turn it over, and try again.
money-show-again = Sujétalo estirado, con las esquinas a la vista, o dale la vuelta, y prueba otra vez.
# Show them one at a time.
money-one-at-a-time = Enséñamelos de uno en uno.

# a red and white striped shirt. Any part may be empty.
garment = { $thing } { $colours } { $pattern }
garment-top = una prenda superior
garment-long-sleeved-top = una prenda de manga larga
# The gender of those two
garment-gender = f
pattern-plain = lis{ x-o }
pattern-striped = de rayas
pattern-checked = de cuadros
pattern-spotted = de lunares
pattern-floral = de flores
pattern-patterned = estampad{ x-o }
# with a printed design
pattern-print = con un dibujo

# I can't tell its colour. Try by daylight, or beside something white.
untold-colour = No distingo su color. Prueba con luz de día, o junto a algo blanco.
# I can't tell its pattern. Lay it flat, and try again.
untold-pattern = No distingo su estampado. Extiende la prenda y prueba otra vez.
# I can't tell its colour or pattern. Lay it flat by daylight, and try again.
untold-colour-pattern = No distingo su color ni su estampado. Extiende la prenda con luz de día y prueba otra vez.

# The flash fired, so I can't tell the light. Take the picture without it.
light-flash = Ha saltado el flash, así que no sé cuánta luz hay. Haz la foto sin él.
# A light seems to be on.
light-lamp-on = Parece que hay una luz encendida.
# I don't see a lit lamp.
light-no-lamp = No veo ninguna lámpara encendida.
# There is light, but I have no exposure reading to tell how much.
light-some = Hay luz, pero no tengo datos de exposición para saber cuánta.
# I have no exposure reading to be sure.
light-unmetered = No tengo datos de exposición para asegurarlo.
x-seems = { $hedged ->
        [yes] parece que
       *[no] {""}
    }
# It is dark; It looks dark
light-dark = { x-seems } está oscuro
light-dim = { x-seems } hay poca luz
light-lit = { x-seems } hay buena luz
light-daylight = { x-seems } hay tanta luz como de día
# It is dark, so the light seems to be off.
light = { $level }{ $lamp ->
        [covered] , o la cámara está tapada.
        [off] , así que la luz parece apagada.
        [unseen] {"."} { light-no-lamp }
        [unsure] , pero no sé si es de una lámpara o del día.
       *[none] {"."}
    }
# It's upside down. The print is on its side. Turn it a quarter turn clockwise, as the camera sees it.
way-up = { $print ->
        [yes] El texto está
       *[no] Está
    } { $way }{ $camera ->
        [yes] , según lo ve la cámara
       *[no] {""}
    }.

# the right way up
way-up-top = del derecho
# upside down. Turn it half way round
way-up-bottom = del revés. Dale media vuelta
# on its side. Turn it a quarter turn clockwise
way-up-left = de lado. Dale un cuarto de vuelta en el sentido del reloj
# on its side. Turn it a quarter turn anticlockwise
way-up-right = de lado. Dale un cuarto de vuelta en sentido contrario al reloj

## The menu

# Describe
entry-describe = Describir
# Read
entry-read = Leer
# Watch
entry-watch = Vigilar
# Louder
entry-louder = Más alto
# Quieter
entry-quieter = Más bajo
# Pause recording
entry-pause-recording = Pausar la grabación
# Resume recording
entry-resume-recording = Reanudar la grabación
# Resume reading
entry-resume = Seguir leyendo
# Next
entry-next = Siguiente
# Back
entry-back = Atrás
# Spell
entry-spell = Deletrear
# Faster
entry-faster = Más rápido
# Slower
entry-slower = Más despacio
# Aim and read
entry-aim = Apuntar y leer
# Tell me more
entry-more = Cuéntame más
# Light
entry-light = Luz

# Describe mode.
mode-describe = Modo describir.
# Read mode. Press to read.
mode-read = Modo leer. Pulsa para leer.
# Watch mode. Press to start.
mode-watch = Modo vigilar. Pulsa para empezar.
# Aim and read. Press, and I will guide you to the print.
mode-aim = Apuntar y leer. Pulsa, y te guiaré hasta el texto.
# Light mode. Press to start.
mode-light = Modo luz. Pulsa para empezar.

## What the companion says of itself

# Ready.
say-ready = Listo.
# Your chosen voice can't be opened, so I am using my own. Check the voice setting.
say-voice-missing = No puedo abrir la voz que elegiste, así que uso la mía. Revisa el ajuste de voz.
# Your chosen language can't be used, so I am speaking English. Run Firstsight languages.
say-language-missing = No puedo usar el idioma que elegiste. Ejecuta Firstsight languages.
# Stopped.
say-stopped = Parado.
# Ask a question, or say: describe, tell me more, read, watch, light, find my keys, guide me to the door, or remember
# this as my mug. You can also say: stop, repeat, back, next, resume, spell, faster, slower, louder, quieter, forget
# my mug, undo, pause recording, how are you, or shut down.
say-help = Haz una pregunta, o di: describe, cuéntame más, lee, vigila, luz, busca mis llaves, guíame a la puerta, o
    recuerda esto como mi taza. También puedes decir: para, repite, atrás, siguiente, continúa, deletrea, más rápido,
    más despacio, más alto, más bajo, olvida mi taza, deshaz, pausa la grabación, cómo estás, o apágate.
# Nothing to repeat yet.
say-nothing-to-repeat = Aún no hay nada que repetir.
# Nothing has been read yet.
say-nothing-read = Aún no he leído nada.
# The last answer has no print to spell.
say-nothing-to-spell = La última respuesta no tiene texto que deletrear.
# That was the end.
say-no-more = Eso era el final.
# There was more, which I no longer have. Take another picture.
say-rest-gone = Había más, pero ya no lo tengo. Haz otra foto.
# There is no picture to ask about. Take one first.
say-no-earlier-picture = No hay ninguna foto por la que preguntar. Haz una primero.
# I couldn't understand the wearable's message. Please try again.
say-garbled = No he entendido el mensaje del dispositivo. Prueba otra vez.
# I don't know that request. Put the same version of Firstsight on the wearable and the companion.
say-unknown-request = No conozco esa petición. Pon la misma versión de Firstsight en el dispositivo y en el equipo.
# The link dropped, so the last answer was cut short.
say-cut-short = Se cortó la conexión, así que la última respuesta quedó a medias.
# The link dropped. I have stopped looking. Press to start again.
say-stream-cut = Se cortó la conexión. He dejado de mirar. Pulsa para empezar de nuevo.
# The wearable is not connected.
say-wearable-gone = El dispositivo no está conectado.
# The earphones are not connected, so speech has stopped.
say-output-gone = Los auriculares no están conectados, así que he dejado de hablar.
# No new picture. I can't see at the moment.
say-no-fresh-picture = No llega ninguna foto nueva. Ahora mismo no veo.
# I have stopped looking. Press to start again.
say-stream-ended = He dejado de mirar. Pulsa para empezar de nuevo.
# To confirm, say yes.
say-how-to-confirm = Para confirmar, di sí.
# I didn't hear yes, so I'm staying on.
say-not-confirmed = No he oído un sí, así que sigo en marcha.
# Nothing is waiting for a yes. I'm staying on.
say-nothing-to-confirm = No hay nada que espere un sí. Sigo en marcha.
# I can only shut down when I run as the service. Shut the computer down in its usual way.
say-cannot-shut-down = Solo puedo apagarme cuando funciono como servicio. Apaga el equipo de la forma habitual.
# Shutting down. Wait one minute before you unplug me.
say-goodbye = Me apago. Espera un minuto antes de desenchufarme.
# Another wearer is shutting me down. I can't see for you until I'm switched on again.
say-shut-down-by-another = Otra persona me está apagando. No podré ver por ti hasta que me enciendan de nuevo.
# I couldn't shut down, and I'm still on. Before you unplug me, shut the computer down in its usual way.
say-still-on = No he podido apagarme y sigo en marcha. Antes de desenchufarme, apaga el equipo de la forma habitual.
# Light. Higher is brighter.
say-light-begun = Luz. Cuanto más agudo, más luz.
# This camera adjusts itself, so trust the changes, and not the pitch.
say-light-drifts = Esta cámara se ajusta sola, así que fíate de los cambios y no del tono.
# I get no light reading. Update the wearable with Firstsight flash, or choose another mode.
say-no-light-reading = No recibo ninguna medida de luz. Actualiza el dispositivo con Firstsight flash, o elige otro
    modo.
# I didn't catch that.
say-not-caught = No te he entendido.
# That was too long. Ask in 20 seconds or less.
say-too-long = Ha sido demasiado largo. Pregunta en { $seconds } segundos o menos.
# Some of what you said was lost. Please say it again.
say-broken = Se ha perdido parte de lo que has dicho. Dilo otra vez.
# I can't listen, since my bundle has no hearing. Export it again.
say-deaf = No puedo escuchar, porque mi paquete de modelos no tiene oído. Expórtalo de nuevo.
# I can't listen right now. Please try again.
say-hearing-failed = Ahora mismo no puedo escuchar. Prueba otra vez.
# The companion's microphone is not connected.
say-microphone-gone = El micrófono del equipo no está conectado.
# The picture didn't arrive. Please ask again.
say-no-picture = La foto no ha llegado. Pregunta otra vez.
# I couldn't remember that. Check the name and the taught things, with Firstsight teach.
say-not-remembered = No he podido recordarlo. Revisa el nombre y las cosas enseñadas, con Firstsight teach.
# I couldn't change what you taught me. Check the taught things, with Firstsight teach.
say-not-forgotten = No he podido cambiar lo que me enseñaste. Revisa las cosas enseñadas, con Firstsight teach.
# There is nothing to undo. To forget a thing, say forget, and its name.
say-nothing-to-undo = No hay nada que deshacer. Para olvidar una cosa, di olvida, y su nombre.
# Recording paused.
say-paused = Grabación en pausa.
# Recording resumed.
say-resumed = Grabación reanudada.
# Trial recording is paused. Hold the button to resume it.
say-still-paused = La grabación del estudio está en pausa. Mantén pulsado el botón para reanudarla.
# Nothing is being recorded.
say-not-recording = No se está grabando nada.
# Flagged as wrong.
say-flagged = Marcada como errónea.
# That answer was not recorded, so it cannot be flagged.
say-not-recorded = Esa respuesta no se grabó, así que no se puede marcar.
# Waiting for your rating.
say-waiting-for-rating = Espero tu valoración.
# The trial has changed, so that answer has stopped.
say-session-changed = El estudio ha cambiado, así que esa respuesta se ha detenido.

# I'm too hot, so I can't answer that right now.
say-given-up = { $strain ->
        [heat] Tengo demasiado calor
       *[memory] Me falta memoria
    }, así que { $mode ->
        [find] ahora no puedo buscar eso.
        [ask] ahora no puedo responder a eso.
       *[describe] no miro más.
    }
# An entry of the menu, as it is offered
say-offered = { $entry }.
# Volume 80. Lowest volume. Full volume.
say-volume = { $end ->
        [least] Volumen mínimo.
        [most] Volumen máximo.
       *[none] Volumen { $level }.
    }
# Speed 180. Slowest speed. Fastest speed.
say-rate = { $end ->
        [least] Velocidad mínima.
        [most] Velocidad máxima.
       *[none] Velocidad { $rate_wpm }.
    }
# A trial is being recorded. Otherwise I'm fine.
say-status = { $troubles } { $recording ->
        [on] Se está grabando un estudio. { x-otherwise }
        [paused] La grabación del estudio está en pausa. { x-otherwise }
       *[off] { $fine ->
            [yes] Estoy bien.
           *[no] {""}
        }
    }
x-otherwise = { $fine ->
        [yes] Por lo demás, estoy bien.
       *[no] {""}
    }
# One other wearer is connected. Shut down anyway?
say-shut-down-asked = { $others ->
        [0] ¿Me apago?
        [one] Hay otra persona conectada. ¿Me apago de todos modos?
       *[other] Hay otras { $others } personas conectadas. ¿Me apago de todos modos?
    }
# I heard: ...
say-heard = He oído: { $words }.
# That is a command for a wearable, or for Firstsight wear.
say-needs-a-wearable = { say-heard } Es una orden para un dispositivo, o para Firstsight wear.
# You asked: ...
say-asked = Has preguntado: { $words }.
# I'll remember this as your mug. Show me another side, and say it again. If that's wrong, say undo.
say-remembered = Lo recordaré como { $name }. { $photos ->
        [1] Enséñame otro lado y repítelo. Si no es correcto, di deshaz.
        [2] Enséñame otro lado y repítelo.
       *[other] {""}
    }
# I haven't remembered it. The picture is too dark. Take it again.
say-unteachable = No lo he guardado. La foto { $objection }
# I've forgotten your mug. If that's wrong, say undo.
say-forgotten = He olvidado { $name }. Si no es correcto, di deshaz.
# Everyone shares your mug, so only Firstsight teach can forget it. You haven't taught me your mug.
say-not-theirs = { $everyones ->
        [yes] Todos comparten { $name }, así que hace falta Firstsight teach para olvidarlo.
       *[no] No me has enseñado { $name }.
    }
# I remember your mug again. I've forgotten that picture of your mug.
say-undone = { $known_after ->
        [no] Vuelvo a recordar { $name }.
       *[yes] He olvidado { $known_before ->
            [yes] esa foto de
           *[no] {""}
        } { $name }.
    }
# Trial recording is on. Pictures are kept. Questions and text that is read are kept. Hold the button to pause it.
say-recording = La grabación del estudio está activada. { $frames ->
        [yes] Se guardan las fotos.
       *[no] No se guardan las fotos.
    } { $text ->
        [yes] Se guardan las preguntas y el texto leído.
       *[no] {""}
    } Mantén pulsado el botón para pausarla.
# Recording has stopped because the disk is full.
say-recording-stopped = La grabación se ha detenido{ $fault ->
        [disk-full] {" "}porque el disco está lleno
        [disk-slow] {" "}porque el disco es demasiado lento
        [cannot-save] {" "}porque no se ha podido guardar
        [files-gone] {" "}porque sus archivos se han movido o vaciado
       *[none] {""}
    }.

# I'm too hot to give detail. Give my fan some air.
trouble-heat = Tengo demasiado calor para dar detalles. Deja que le llegue aire a mi ventilador.
# I'm too short of memory to give detail. Restart me if it lasts.
trouble-memory = Me falta memoria para dar detalles. Reiníciame si sigue así.
# Detail failed the last time I tried. Restart me if it lasts.
trouble-detail = Los detalles fallaron la última vez. Reiníciame si sigue así.
# My disk is nearly full. Have some space freed.
trouble-disk = Mi disco está casi lleno. Pide que liberen espacio.
# I'm slow, since my graphics processor isn't in use. Run Firstsight doctor.
trouble-slow = Voy despacio, porque no se usa mi procesador gráfico. Ejecuta Firstsight doctor.
# Detail is slow, since it isn't using my graphics processor. Run Firstsight doctor.
trouble-slow-detail = Los detalles van despacio, porque no usan mi procesador gráfico. Ejecuta Firstsight doctor.

# is too dark. Take it again.
objection-dark = está demasiado oscura. Hazla otra vez.
# is too bright. Take it again.
objection-bright = tiene demasiada luz. Hazla otra vez.
# is too small. Take it again.
objection-tiny = es demasiado pequeña. Hazla otra vez.
# is blank. Take it again.
objection-blank = está vacía. Hazla otra vez.
# is blurred. Take it again.
objection-blurred = está borrosa. Hazla otra vez.
# shows a person, and faces cannot be taught. Photograph the thing by itself.
objection-person = muestra a una persona, y las caras no se pueden enseñar. Fotografía la cosa sola.
# shows a signal or stairs. Those cannot be taught, since a name could tell of their state.
objection-signal = muestra un semáforo o unas escaleras. No se pueden enseñar, porque un nombre podría sugerir su
    estado.
# shows no label that can be read, and a medicine is never named by its looks. Show its label or barcode.
objection-no-label = no muestra ninguna etiqueta legible, y un medicamento nunca se nombra por su aspecto. Enséñame
    su etiqueta o su código de barras.
# shows nothing that can be made out. Take it again, with the whole thing in view.
objection-hopeless = no muestra nada que se distinga. Hazla otra vez, con la cosa entera a la vista.
# has print that is cut off or unreadable, and all of a medicine's label counts. Show the label alone.
objection-partly-read = tiene texto cortado o ilegible, y toda la etiqueta de un medicamento cuenta. Enséñame solo
    la etiqueta.
# shows other words than the other photos. Give photos of only one side of one medicine.
objection-two-labels = muestra palabras distintas de las otras fotos. Usa fotos de un solo lado de un solo
    medicamento.
# shows other words than the medicine of that name. Use another name, or forget that one first.
objection-another-label = muestra palabras distintas de las del medicamento de ese nombre. Usa otro nombre, u olvida
    antes ese.

## What the wearable says with no companion

# No Wi-Fi.
clip-no-wifi = Sin wifi.
# No companion.
clip-no-companion = No encuentro el equipo.
# Not paired.
clip-not-paired = Sin vincular.
# No answer.
clip-no-answer = Sin respuesta.
# Speech was lost. Press twice to repeat.
clip-broken = Se ha perdido la voz. Pulsa dos veces para repetir.
# Camera fault.
clip-camera = Fallo de la cámara.
# Microphone fault.
clip-microphone = Fallo del micrófono.
# I am hot. Keep me off your skin.
clip-hot = Me he calentado. Apártame de tu piel.

## The phone's page

# Firstsight needs JavaScript. Turn it on for this site.
page-no-script = Firstsight necesita JavaScript. Actívalo para este sitio.
# Conversation
page-conversation = Conversación
# Controls
page-controls = Controles
# Talk
page-talk = Hablar
# Stop
page-stop = Parar
# Repeat
page-repeat = Repetir
# Flag as wrong
page-flag = Marcar como errónea
# Ask
page-asking = Preguntar
# A question, or a thing to find
page-question = Una pregunta, o algo que buscar
# Ask
page-ask = Preguntar
# Ask about the last picture
page-last = Preguntar por la última foto
# Find it
page-find = Buscarlo
# Guide me to it
page-guide = Guiarme hasta ello
# Questions are about your photo.
page-about-photo = Las preguntas son sobre tu foto.
# Ask with the camera instead
page-use-camera = Preguntar con la cámara
# Choose a photo
page-choose = Elegir una foto
# Text
page-text = Texto
# Copy the text
page-copy = Copiar el texto
# Save the text
page-save = Guardar el texto
# Mode
page-mode = Modo
# Speech
page-speech = Voz
# Speak through my screen reader
page-reader = Hablar por mi lector de pantalla
# Press
page-idle = Pulsa
# Working
page-waiting = Trabajando
# Press to stop
page-answering = Pulsa para parar
# Looking. Press to stop
page-streaming = Mirando. Pulsa para parar
# Listening
page-listening = Escuchando
# Not connected
page-unconnected = Sin conexión

# Ready.
phone-ready = Listo.
# No companion, so I can't see. Check that Firstsight is running, and that you are on its network. If so, reload this
# page and go past the browser's warning.
phone-no-companion = No encuentro el equipo, así que no veo. Comprueba que Firstsight está en marcha y que estás en
    su red. Si es así, recarga esta página y acepta el aviso del navegador.
# That didn't reach the companion. Move closer to the Wi-Fi, and try again. If that fails, reload this page and go
# past the browser's warning.
phone-not-sent = Eso no ha llegado al equipo. Acércate al wifi y prueba otra vez. Si falla, recarga esta página y
    acepta el aviso del navegador.
# Not paired. On the companion, run Firstsight pair with the phone option, and open the new link.
phone-unpaired = Sin vincular. En el equipo, ejecuta Firstsight pair con la opción phone, y abre el enlace nuevo.
# That link has been used, or is too old. On the companion, run Firstsight pair with the phone option, and open the
# new link.
phone-bad-link = Ese enlace ya se ha usado, o es demasiado antiguo. En el equipo, ejecuta Firstsight pair con la
    opción phone, y abre el enlace nuevo.
# Firstsight is open in another tab. Press to use it here.
phone-replaced = Firstsight está abierto en otra pestaña. Pulsa para usarlo aquí.
# I have stopped looking, because this page is not in front. Come back to it, and press to start.
phone-background = He dejado de mirar, porque esta página no está en primer plano. Vuelve a ella y pulsa para
    empezar.
# I may not use the camera. Allow it in the browser's settings for this site, and press again.
phone-camera-refused = No tengo permiso para usar la cámara. Dáselo a este sitio en los ajustes del navegador y
    pulsa otra vez.
# The camera isn't working. Close other apps that use it, and press again. Or choose a photo.
phone-camera = La cámara no funciona. Cierra otras aplicaciones que la usen y pulsa otra vez. O elige una foto.
# This camera may be facing you, so left and right are the picture's.
phone-facing = Puede que esta cámara mire hacia ti, así que izquierda y derecha son las de la imagen.
# I may not use the microphone. Allow it in the browser's settings for this site, or type your question.
phone-microphone-refused = No tengo permiso para usar el micrófono. Dáselo a este sitio en los ajustes del
    navegador, o escribe tu pregunta.
# The microphone isn't working. Close other apps that use it, or type your question.
phone-microphone = El micrófono no funciona. Cierra otras aplicaciones que lo usen, o escribe tu pregunta.
# I have stopped listening, because this page is not in front. Come back to it, and ask again.
phone-talk-cut = He dejado de escuchar, porque esta página no está en primer plano. Vuelve a ella y pregunta otra
    vez.
# I can't open that photo. Choose another, such as a JPEG.
phone-photo = No puedo abrir esa foto. Elige otra, por ejemplo un JPEG.
# Type a question, or the thing to find, first.
phone-no-words = Escribe antes una pregunta, o lo que buscas.
# I can't keep the screen on. Turn off its automatic lock, or I will stop looking when it locks.
phone-may-sleep = No puedo mantener la pantalla encendida. Desactiva su bloqueo automático, o dejaré de mirar cuando
    se bloquee.
# If the browser asks for the camera, choose Allow. To stop it asking, allow the camera in its settings for this site.
phone-camera-asked = Si el navegador pide la cámara, elige Permitir. Para que no vuelva a pedirla, permite la cámara
    en sus ajustes para este sitio.
# If the browser asks for the microphone, choose Allow, and speak after the rising tone.
phone-microphone-asked = Si el navegador pide el micrófono, elige Permitir, y habla después del tono ascendente.
# The phone turned my sound off, so I have stopped. Press to start again.
phone-sound = El teléfono me ha quitado el sonido, así que he parado. Pulsa para empezar de nuevo.
# Copied.
phone-copied = Copiado.
# The browser would not copy it. Save it instead.
phone-not-copied = El navegador no ha querido copiarlo. Mejor guárdalo.
# Sent to your downloads.
phone-saved = Enviado a tus descargas.
# There is no answer yet. Take a picture first.
phone-nothing-to-keep = Aún no hay ninguna respuesta. Haz antes una foto.

package arena.protocol.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class RefereeGrpc {

  private RefereeGrpc() {}

  public static final java.lang.String SERVICE_NAME = "arena.protocol.v1.Referee";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<arena.protocol.v1.BotMessage,
      arena.protocol.v1.RefereeMessage> getPlayMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Play",
      requestType = arena.protocol.v1.BotMessage.class,
      responseType = arena.protocol.v1.RefereeMessage.class,
      methodType = io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
  public static io.grpc.MethodDescriptor<arena.protocol.v1.BotMessage,
      arena.protocol.v1.RefereeMessage> getPlayMethod() {
    io.grpc.MethodDescriptor<arena.protocol.v1.BotMessage, arena.protocol.v1.RefereeMessage> getPlayMethod;
    if ((getPlayMethod = RefereeGrpc.getPlayMethod) == null) {
      synchronized (RefereeGrpc.class) {
        if ((getPlayMethod = RefereeGrpc.getPlayMethod) == null) {
          RefereeGrpc.getPlayMethod = getPlayMethod =
              io.grpc.MethodDescriptor.<arena.protocol.v1.BotMessage, arena.protocol.v1.RefereeMessage>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Play"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.lite.ProtoLiteUtils.marshaller(
                  arena.protocol.v1.BotMessage.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.lite.ProtoLiteUtils.marshaller(
                  arena.protocol.v1.RefereeMessage.getDefaultInstance()))
              .build();
        }
      }
    }
    return getPlayMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static RefereeStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RefereeStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RefereeStub>() {
        @java.lang.Override
        public RefereeStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RefereeStub(channel, callOptions);
        }
      };
    return RefereeStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static RefereeBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RefereeBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RefereeBlockingV2Stub>() {
        @java.lang.Override
        public RefereeBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RefereeBlockingV2Stub(channel, callOptions);
        }
      };
    return RefereeBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static RefereeBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RefereeBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RefereeBlockingStub>() {
        @java.lang.Override
        public RefereeBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RefereeBlockingStub(channel, callOptions);
        }
      };
    return RefereeBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static RefereeFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RefereeFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RefereeFutureStub>() {
        @java.lang.Override
        public RefereeFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RefereeFutureStub(channel, callOptions);
        }
      };
    return RefereeFutureStub.newStub(factory, channel);
  }

  /**
   */
  public interface AsyncService {

    /**
     * <pre>
     * A bot opens one stream, with the metadata "authorization: Bearer &lt;token&gt;", and plays any
     * number of games on it, one at a time. When the stream ends, the bot should exit.
     * </pre>
     */
    default io.grpc.stub.StreamObserver<arena.protocol.v1.BotMessage> play(
        io.grpc.stub.StreamObserver<arena.protocol.v1.RefereeMessage> responseObserver) {
      return io.grpc.stub.ServerCalls.asyncUnimplementedStreamingCall(getPlayMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service Referee.
   */
  public static abstract class RefereeImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return RefereeGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service Referee.
   */
  public static final class RefereeStub
      extends io.grpc.stub.AbstractAsyncStub<RefereeStub> {
    private RefereeStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RefereeStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RefereeStub(channel, callOptions);
    }

    /**
     * <pre>
     * A bot opens one stream, with the metadata "authorization: Bearer &lt;token&gt;", and plays any
     * number of games on it, one at a time. When the stream ends, the bot should exit.
     * </pre>
     */
    public io.grpc.stub.StreamObserver<arena.protocol.v1.BotMessage> play(
        io.grpc.stub.StreamObserver<arena.protocol.v1.RefereeMessage> responseObserver) {
      return io.grpc.stub.ClientCalls.asyncBidiStreamingCall(
          getChannel().newCall(getPlayMethod(), getCallOptions()), responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service Referee.
   */
  public static final class RefereeBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<RefereeBlockingV2Stub> {
    private RefereeBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RefereeBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RefereeBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * A bot opens one stream, with the metadata "authorization: Bearer &lt;token&gt;", and plays any
     * number of games on it, one at a time. When the stream ends, the bot should exit.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<arena.protocol.v1.BotMessage, arena.protocol.v1.RefereeMessage>
        play() {
      return io.grpc.stub.ClientCalls.blockingBidiStreamingCall(
          getChannel(), getPlayMethod(), getCallOptions());
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service Referee.
   */
  public static final class RefereeBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<RefereeBlockingStub> {
    private RefereeBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RefereeBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RefereeBlockingStub(channel, callOptions);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service Referee.
   */
  public static final class RefereeFutureStub
      extends io.grpc.stub.AbstractFutureStub<RefereeFutureStub> {
    private RefereeFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RefereeFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RefereeFutureStub(channel, callOptions);
    }
  }

  private static final int METHODID_PLAY = 0;

  private static final class MethodHandlers<Req, Resp> implements
      io.grpc.stub.ServerCalls.UnaryMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ServerStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ClientStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.BidiStreamingMethod<Req, Resp> {
    private final AsyncService serviceImpl;
    private final int methodId;

    MethodHandlers(AsyncService serviceImpl, int methodId) {
      this.serviceImpl = serviceImpl;
      this.methodId = methodId;
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public void invoke(Req request, io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        default:
          throw new AssertionError();
      }
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public io.grpc.stub.StreamObserver<Req> invoke(
        io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_PLAY:
          return (io.grpc.stub.StreamObserver<Req>) serviceImpl.play(
              (io.grpc.stub.StreamObserver<arena.protocol.v1.RefereeMessage>) responseObserver);
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getPlayMethod(),
          io.grpc.stub.ServerCalls.asyncBidiStreamingCall(
            new MethodHandlers<
              arena.protocol.v1.BotMessage,
              arena.protocol.v1.RefereeMessage>(
                service, METHODID_PLAY)))
        .build();
  }

  private static volatile io.grpc.ServiceDescriptor serviceDescriptor;

  public static io.grpc.ServiceDescriptor getServiceDescriptor() {
    io.grpc.ServiceDescriptor result = serviceDescriptor;
    if (result == null) {
      synchronized (RefereeGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .addMethod(getPlayMethod())
              .build();
        }
      }
    }
    return result;
  }
}
